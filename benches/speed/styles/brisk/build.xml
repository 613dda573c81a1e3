<project name="p2" default="build">
  <property name="args" value=""/>
  <target name="build">
    <mkdir dir="build"/>
    <javac srcdir="src" destdir="build" includeantruntime="false"/>
  </target>
  <target name="run" depends="build">
    <java classname="p2.Main" fork="true">
      <classpath path="build"/>
      <arg line="${args}"/>
    </java>
  </target>
  <target name="doc">
    <javadoc destdir="javadoc" package="true">
      <fileset dir="src" includes="**/*.java"/>
    </javadoc>
  </target>
  <target name="clean">
    <delete dir="build"/>
    <delete dir="javadoc"/>
  </target>
</project>
