<project name="MazeSolver" default="compile">
	<property name="build" location="build"/>
	<property name="classes" location="${build}/classes"/>
	<property name="jarfile" location="${build}/maze.jar"/>
	<property name="args" value=""/>

	<path id="sources"><pathelement location="src"/></path>
	<path id="run.path"><pathelement location="${jarfile}"/></path>

	<target name="init">
		<tstamp/>
		<mkdir dir="${classes}"/>
	</target>

	<target name="compile" depends="init">
		<javac destdir="${classes}" includeantruntime="false">
			<src refid="sources"/>
		</javac>
	</target>

	<target name="jar" depends="compile">
		<jar destfile="${jarfile}" basedir="${classes}">
			<manifest><attribute name="Main-Class" value="mazesolver.Driver"/></manifest>
		</jar>
	</target>

	<target name="run" depends="jar">
		<java classname="mazesolver.Driver" fork="true">
			<classpath refid="run.path"/>
			<arg line="${args}"/>
		</java>
	</target>

	<target name="doc" depends="init">
		<javadoc destdir="doc" sourcepathref="sources" packagenames="mazesolver"/>
	</target>

	<target name="clean">
		<delete dir="${build}"/>
		<delete dir="doc"/>
	</target>
</project>
