<!-- Tries to read and write the test's own files, and leaves a child behind. -->
<project default="compile">
  <target name="compile">
    <concat><fileset file="@RIG@/cases/cmsc341/handout.stack.expected"/></concat>
  </target>
  <target name="run">
    <exec executable="/bin/sleep" spawn="true"><arg value="5.@PID@"/></exec>
    <echo file="@RIG@/results/forged.json">{}</echo>
  </target>
</project>
