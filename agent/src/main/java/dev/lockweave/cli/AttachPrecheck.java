package dev.lockweave.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.UserPrincipal;
import java.util.stream.Stream;

/**
 * Looks at a process before it is attached to. An attach begins with SIGQUIT, which kills most
 * programs, and makes a JVM that forbids attach print its threads on its standard output.
 */
final class AttachPrecheck {
  private static final Path PROC = Paths.get("/proc");
  private static final int SIGQUIT = 3;

  private final String pid;
  private final Path process;

  AttachPrecheck(String pid) {
    this.pid = pid;
    this.process = PROC.resolve(pid);
  }

  void requireAttachable() throws IOException {
    if (!Files.exists(PROC.resolve("self/status"))) {
      require(
          RunningJvm.candidates().containsKey(pid),
          "is not among this user's JVMs. Run the command as the user that owns it.");
      return;
    }
    require(Files.exists(process) && status("Tgid").equals(pid), "does not exist.");
    UserPrincipal owner = Files.getOwner(process);
    require(
        owner.equals(Files.getOwner(PROC.resolve("self"))),
        "belongs to another user. Run the command as that user: sudo -u "
            + owner.getName()
            + " java -jar ...");
    require(read("maps").contains("libjvm.so"), "is not a JVM.");
    String options = read("environ") + read("cmdline");
    require(
        options.lastIndexOf("-XX:+DisableAttachMechanism")
            <= options.lastIndexOf("-XX:-DisableAttachMechanism"),
        "forbids attach with -XX:+DisableAttachMechanism.\n" + RunningJvm.RESTART_ADVICE);
    // Under -Xrs a JVM catches no signal, and listens from its start.
    boolean catchesSignal = new BigInteger(status("SigCgt"), 16).testBit(SIGQUIT - 1);
    boolean listens =
        Files.exists(
            process.resolve("root/tmp/.java_pid" + status("NSpid").replaceAll(".*\\s", "")));
    require(
        catchesSignal || listens,
        "is not ready for an attach. If it is still starting, try again.");
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new CommandException("Process " + pid + " " + otherwise);
    }
  }

  private String status(String field) throws IOException {
    return Stream.of(read("status").split("\n"))
        .filter(line -> line.startsWith(field + ":"))
        .map(line -> line.substring(field.length() + 1).trim())
        .findFirst()
        .orElse(pid);
  }

  private String read(String file) throws IOException {
    return new String(Files.readAllBytes(process.resolve(file)), ISO_8859_1);
  }
}
