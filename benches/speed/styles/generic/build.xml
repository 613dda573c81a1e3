<?xml version="1.0" encoding="UTF-8"?>
<project name="maze-app" default="compile" basedir=".">
  <property name="out" location="out"/>
  <property name="api" location="docs/api"/>
  <available file="src" type="dir" property="have.sources"/>
  <condition property="program.args" value="${args}" else="">
    <isset property="args"/>
  </condition>

  <target name="check">
    <fail unless="have.sources" message="The src folder is missing"/>
  </target>

  <target name="compile" depends="check">
    <mkdir dir="${out}"/>
    <javac srcdir="src" destdir="${out}" encoding="UTF-8" debug="on" includeantruntime="no">
      <compilerarg value="-Xlint:all"/>
    </javac>
  </target>

  <target name="run" depends="compile">
    <java classname="edu.umbc.maze.MazeApp" classpath="${out}" fork="true" failonerror="true">
      <jvmarg value="-ea"/>
      <arg line="${program.args}"/>
    </java>
  </target>

  <target name="doc" depends="check">
    <javadoc destdir="${api}" access="private" author="true" use="true"
             windowtitle="Maze API" additionalparam="-Xdoclint:none">
      <fileset dir="src" includes="**/*.java"/>
      <doctitle><![CDATA[Maze <i>search</i>]]></doctitle>
      <bottom>CMSC 341, Project 2</bottom>
    </javadoc>
  </target>

  <target name="clean">
    <delete dir="${out}"/>
    <delete dir="docs"/>
  </target>
</project>
