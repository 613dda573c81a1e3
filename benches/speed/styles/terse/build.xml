<project default="compile">
  <target name="compile"><mkdir dir="bin"/><javac srcdir="src" destdir="bin"/></target>
  <target name="run" depends="compile"><java classname="p2.Main" classpath="bin"><arg line="${args}"/></java></target>
  <target name="doc"><javadoc sourcepath="src" destdir="doc"/></target>
  <target name="clean"><delete dir="bin"/><delete dir="doc"/></target>
</project>
