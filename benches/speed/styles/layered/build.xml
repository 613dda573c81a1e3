<project name="MazeRunner" basedir="." default="main">

    <property name="src.dir"     value="src"/>
    <property name="build.dir"   value="build"/>
    <property name="classes.dir" value="${build.dir}/classes"/>
    <property name="jar.dir"     value="${build.dir}/jar"/>
    <property name="doc.dir"     value="${build.dir}/javadoc"/>
    <property name="main-class"  value="pathfinder.MazeRunner"/>

    <!-- Step 1: throw away old output -->
    <target name="clean">
        <delete dir="${build.dir}"/>
    </target>

    <!-- Step 2: compile -->
    <target name="compile">
        <mkdir dir="${classes.dir}"/>
        <javac srcdir="${src.dir}" destdir="${classes.dir}" includeantruntime="false"/>
    </target>

    <!-- Step 3: package -->
    <target name="jar" depends="compile">
        <mkdir dir="${jar.dir}"/>
        <jar destfile="${jar.dir}/${ant.project.name}.jar" basedir="${classes.dir}">
            <manifest>
                <attribute name="Main-Class" value="${main-class}"/>
            </manifest>
        </jar>
    </target>

    <!-- Step 4: run the jar -->
    <target name="run" depends="jar">
        <java jar="${jar.dir}/${ant.project.name}.jar" fork="true">
            <arg line="${args}"/>
        </java>
    </target>

    <target name="doc">
        <javadoc destdir="${doc.dir}" windowtitle="${ant.project.name} API">
            <packageset dir="${src.dir}"/>
        </javadoc>
    </target>

    <target name="main" depends="clean,jar"/>

</project>
