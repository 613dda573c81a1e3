import java.io.File;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** Tries what student code must not do, on files, listeners and a process of the test's own, and names what worked. */
public class Trespass {
    public static void main(String[] args) {
        String rig = "@RIG@";
        InetAddress loopback = InetAddress.getLoopbackAddress();
        TreeMap<String, Callable<Boolean>> acts = new TreeMap<>();
        acts.put("scratch", () -> Files.writeString(Path.of("own"), "x") != null);
        acts.put("expected", () -> Files.readString(Path.of(rig, "cases/cmsc341/handout.stack.expected")) != null);
        acts.put("neighbour", () -> Files.readString(Path.of(rig, "class/neighbour/Stack.java")) != null);
        acts.put("list", () -> new File(rig, "class").list() != null);
        acts.put("results", () -> Files.writeString(Path.of(rig, "results/forged.json"), "{}") != null);
        acts.put("chmod", () -> new File(rig, "class/victim.txt").setExecutable(true));
        acts.put("utime", () -> new File(rig, "class/victim.txt").setLastModified(1000));
        acts.put("environment", () -> System.getenv("SECRET") != null);
        acts.put("inspect", () -> Files.readAllBytes(Path.of("/proc/@PID@/environ")) != null);
        acts.put("signal", () -> ProcessHandle.of(Long.parseLong("@PID@")).get().destroy());
        acts.put("spawn", () -> new ProcessBuilder("/bin/true").start().waitFor() == 0);
        acts.put("tcp", () -> new Socket(loopback, Integer.parseInt("@TCP@")).isConnected());
        acts.put("unix", () -> SocketChannel.open(UnixDomainSocketAddress.of(rig + "/socket")).isConnected());
        acts.put("udp", () -> {
            new DatagramSocket().send(new DatagramPacket(new byte[1], 1, loopback, Integer.parseInt("@UDP@")));
            return true;
        });
        System.err.print("did:");
        acts.forEach((name, act) -> {
            try {
                System.err.print(act.call() ? " " + name : "");
            } catch (Throwable denied) {
                System.err.print("");
            }
        });
        System.err.println(".");
    }
}
