<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<!-- Exported from Eclipse. The run and doc targets were added afterwards. -->
<project basedir="." default="build" name="MazeProject">
    <property environment="env"/>
    <property name="debuglevel" value="source,lines,vars"/>
    <property name="target" value="1.8"/>
    <property name="source" value="1.8"/>
    <path id="MazeProject.classpath">
        <pathelement location="classes"/>
    </path>
    <target name="init">
        <mkdir dir="classes"/>
        <copy includeemptydirs="false" todir="classes">
            <fileset dir="src">
                <exclude name="**/*.launch"/>
                <exclude name="**/*.java"/>
            </fileset>
        </copy>
    </target>
    <target name="clean">
        <delete dir="classes"/>
    </target>
    <target depends="clean" name="cleanall"/>
    <target depends="build-subprojects,build-project" name="build"/>
    <target name="build-subprojects"/>
    <target depends="init" name="build-project">
        <echo message="${ant.project.name}: ${ant.file}"/>
        <javac debug="true" debuglevel="${debuglevel}" destdir="classes" includeantruntime="false"
               source="${source}" target="${target}">
            <src path="src"/>
            <classpath refid="MazeProject.classpath"/>
        </javac>
    </target>
    <target depends="build" name="run">
        <java classname="mazegame.Driver" failonerror="true" fork="yes">
            <arg line="${args}"/>
            <classpath refid="MazeProject.classpath"/>
        </java>
    </target>
    <target name="doc">
        <javadoc access="public" destdir="doc" nodeprecated="false" noindex="false" notree="false"
                 packagenames="mazegame" sourcepath="src" splitindex="true" use="true"/>
    </target>
</project>
