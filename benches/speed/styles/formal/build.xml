<?xml version="1.0" encoding="UTF-8"?>
<project name="maze-search" default="compile" basedir=".">
    <description>CMSC 341 Project 2: agenda-based maze search.</description>

    <property name="source.dir"  value="src"/>
    <property name="target.dir"  value="target"/>
    <property name="classes.dir" value="${target.dir}/classes"/>
    <property name="api.dir"     value="${target.dir}/api"/>
    <property name="main.class"  value="edu.umbc.cs341.search.MazeApplication"/>
    <property name="args"        value=""/>

    <path id="runtime.path">
        <pathelement location="${classes.dir}"/>
    </path>

    <target name="compile" description="Compile all sources.">
        <mkdir dir="${classes.dir}"/>
        <javac srcdir="${source.dir}" destdir="${classes.dir}" encoding="UTF-8"
               debug="true" includeantruntime="false">
            <compilerarg value="-Xlint:all"/>
        </javac>
    </target>

    <target name="run" depends="compile" description="Run the application.">
        <java classname="${main.class}" classpathref="runtime.path" fork="true" failonerror="true">
            <arg line="${args}"/>
        </java>
    </target>

    <target name="doc" depends="compile" description="Generate the API documentation.">
        <javadoc destdir="${api.dir}" windowtitle="Maze Search" classpathref="runtime.path">
            <packageset dir="${source.dir}"/>
        </javadoc>
    </target>

    <target name="clean" description="Remove all generated files.">
        <delete dir="${target.dir}"/>
    </target>
</project>
