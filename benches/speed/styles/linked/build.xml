<?xml version="1.0"?>
<project name="Proj2" default="compile" basedir=".">
  <property name="src.dir" value="src"/>
  <property name="bin.dir" value="bin"/>
  <property name="doc.dir" value="doc"/>
  <property name="main.class" value="proj2.Project2"/>
  <property name="args" value=""/>

  <target name="compile" description="Compile the project">
    <mkdir dir="${bin.dir}"/>
    <javac srcdir="${src.dir}" destdir="${bin.dir}" debug="true"/>
  </target>

  <target name="run" description="Run the project">
    <java classname="${main.class}" fork="yes" dir="${bin.dir}">
      <arg line="${args}"/>
    </java>
  </target>

  <target name="doc" description="Make the javadoc">
    <mkdir dir="${doc.dir}"/>
    <javadoc sourcepath="${src.dir}" destdir="${doc.dir}" packagenames="*"/>
  </target>

  <target name="clean" description="Remove what was built">
    <delete dir="${bin.dir}"/>
    <delete dir="${doc.dir}"/>
  </target>
</project>
