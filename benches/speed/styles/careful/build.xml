<?xml version="1.0"?>
<!-- CMSC 341 project build file. Change only the properties for each project. -->
<project name="Proj2" default="compile" basedir=".">
    <property name="srcDir" value="src"/>
    <property name="binDir" value="bin"/>
    <property name="docDir" value="doc"/>
    <property name="mainClass" value="proj2.Project2"/>
    <property name="args" value=""/>

    <target name="init">
        <mkdir dir="${binDir}"/>
    </target>

    <target name="compile" depends="init" description="Compile the project">
        <javac srcdir="${srcDir}" destdir="${binDir}" debug="on" includeantruntime="false">
            <compilerarg value="-Xlint"/>
        </javac>
    </target>

    <target name="run" depends="compile" description="Run the project">
        <java classname="${mainClass}" classpath="${binDir}" fork="yes">
            <arg line="${args}"/>
        </java>
    </target>

    <target name="doc" description="Make the javadoc">
        <javadoc sourcepath="${srcDir}" destdir="${docDir}" packagenames="proj2.*" private="true"/>
    </target>

    <target name="clean" description="Remove generated files">
        <delete dir="${binDir}"/>
        <delete dir="${docDir}"/>
    </target>
</project>
