<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<project basedir="." default="build" name="MazeProject">
    <property name="debuglevel" value="source,lines,vars"/>
    <property name="outdir" value="classes"/>
    <path id="MazeProject.classpath">
        <pathelement location="${outdir}"/>
    </path>
    <target name="init">
        <mkdir dir="${outdir}"/>
    </target>
    <target name="clean">
        <delete dir="${outdir}"/>
        <delete dir="doc"/>
    </target>
    <target depends="build-project" name="build"/>
    <target depends="init" name="build-project">
        <echo message="${ant.project.name}: compiling"/>
        <javac debug="true" debuglevel="${debuglevel}" destdir="${outdir}" includeantruntime="false">
            <src path="src"/>
            <classpath refid="MazeProject.classpath"/>
        </javac>
    </target>
    <!-- exported from Eclipse, I added the two below by hand -->
    <target depends="build" name="run">
        <java classname="driver.Proj2" failonerror="true" fork="yes">
            <arg line="${args}"/>
            <classpath refid="MazeProject.classpath"/>
        </java>
    </target>
    <target name="doc">
        <javadoc access="public" destdir="doc" packagenames="driver,maze,structures" sourcepath="src" use="true"/>
    </target>
</project>
