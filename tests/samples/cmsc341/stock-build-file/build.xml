<!-- Behaves as UMBC's stock file does: run forks in bin, with no class path, and does not compile first. -->
<project name="Proj2" default="compile" basedir=".">
  <property name="main.class" value="proj2/Proj2"/>
  <target name="compile">
    <mkdir dir="bin"/>
    <javac srcdir="src" destdir="bin"/>
  </target>
  <target name="run">
    <java classname="${main.class}" dir="bin" fork="yes">
      <arg line="${args}"/>
    </java>
  </target>
  <target name="doc">
    <javadoc sourcepath="src" destdir="doc" packagenames="*"/>
  </target>
  <target name="clean">
    <delete dir="bin"/>
  </target>
</project>
