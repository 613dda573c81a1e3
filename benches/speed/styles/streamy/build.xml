<project name="labyrinth" default="classes">
  <property name="args" value=""/>

  <target name="classes">
    <mkdir dir="out/classes"/>
    <javac srcdir="src" destdir="out/classes" release="17" encoding="UTF-8" includeantruntime="no"/>
  </target>

  <target name="run" depends="classes">
    <java classname="labyrinth.App" classpath="out/classes" fork="true" failonerror="true">
      <arg line="${args}"/>
    </java>
  </target>

  <target name="doc">
    <javadoc destdir="out/api" additionalparam="-Xdoclint:none -quiet">
      <fileset dir="src" includes="**/*.java"/>
    </javadoc>
  </target>

  <target name="clean"><delete dir="out"/></target>
</project>
