<project default="compile">
  <target name="compile"><javac srcdir="src"/></target>
</project>
