<?xml version="1.0"?>
<!-- Build file for project 2. Started from my project 1 file and changed the names. -->
<project name="Proj2" default="compile" basedir=".">

	<property name="src" location="src"/>
	<property name="bin" location="bin"/>
	<property name="docs" location="doc"/>

	<!-- makes the bin folder, javac complains if it isn't there -->
	<target name="init">
		<tstamp/>
		<mkdir dir="${bin}"/>
	</target>

	<target name="compile" depends="init" description="compiles everything">
		<javac srcdir="${src}" destdir="${bin}" debug="on"/>
	</target>

	<!-- example: ant -Dargs="maze1.txt stack" run -->
	<target name="run" depends="compile" description="runs the maze solver">
		<java classname="project2.SolveMaze" classpath="${bin}" fork="yes">
			<arg line="${args}"/>
		</java>
	</target>

	<target name="doc" description="makes the javadoc">
		<mkdir dir="${docs}"/>
		<javadoc sourcepath="${src}" packagenames="project2" destdir="${docs}" private="true"/>
	</target>

	<target name="clean" description="deletes the generated stuff">
		<delete dir="${bin}"/>
		<delete dir="${docs}"/>
	</target>
</project>
