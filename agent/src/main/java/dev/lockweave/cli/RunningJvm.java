package dev.lockweave.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.agent.AttachRequest;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.ByteBuddyAgent.AttachmentProvider;

/** Another JVM on this machine, reached through the attach API. */
final class RunningJvm {
  static final String RESTART_ADVICE =
      "Add -javaagent:lockweave-agent.jar=lock-rules.yaml to its next start instead.";

  private final String pid;

  RunningJvm(String pid) {
    this.pid = pid;
  }

  /** Main classes or jars by process id, without their arguments, which may hold passwords. */
  static Map<String, String> candidates() {
    Map<String, String> candidates = new TreeMap<>(Comparator.comparing(Long::valueOf));
    try {
      for (Object jvm : (List<?>) attachApi().getMethod("list").invoke(null)) {
        Class<?> descriptor = jvm.getClass();
        while (!descriptor.getSimpleName().equals("VirtualMachineDescriptor")) {
          descriptor = descriptor.getSuperclass();
        }
        String command = (String) descriptor.getMethod("displayName").invoke(jvm);
        candidates.put((String) descriptor.getMethod("id").invoke(jvm), command.split(" ", 2)[0]);
      }
    } catch (ReflectiveOperationException e) {
      throw new CommandException("The running JVMs cannot be listed: " + rootCause(e));
    }
    candidates.remove(ManagementFactory.getRuntimeMXBean().getName().split("@", 2)[0]);
    return candidates;
  }

  private static Class<?> attachApi() {
    AttachmentProvider.Accessor api = AttachmentProvider.DEFAULT.attempt();
    if (!api.isAvailable()) {
      throw new CommandException(
          "This Java runtime has no attach API. Run the command with the java of a JDK.");
    }
    return api.getVirtualMachineType();
  }

  /** Returns the agent's answer once it has done as asked, and throws its reasons if it has not. */
  String ask(List<String> request) throws IOException {
    attachApi();
    new AttachPrecheck(pid).requireAttachable();
    Path file = Files.createTempFile("lockweave-", ".request");
    try {
      Files.write(file, request, UTF_8);
      String errorIfNoAnswer = load(AttachRequest.PREFIX + file.toAbsolutePath());
      List<String> answer = Files.readAllLines(file, UTF_8);
      // Trust the file and not the API, which reports a failure when Java 8 attaches to a later
      // release.
      if (answer.equals(request) || answer.isEmpty()) {
        throw new CommandException(errorIfNoAnswer);
      }
      String text = String.join("\n", answer.subList(1, answer.size()));
      if (!answer.get(0).equals(AttachRequest.DONE)) {
        throw new CommandException(text + "\nNothing has changed in JVM " + pid + ".");
      }
      return text;
    } finally {
      Files.deleteIfExists(file);
    }
  }

  /** Loads the agent, and returns the error to show if it then leaves no answer. */
  private String load(String argument) {
    try {
      File jar =
          new File(RunningJvm.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      ByteBuddyAgent.attach(jar, pid, argument);
      return "JVM "
          + pid
          + " did not answer; its standard error may say why.\n"
          + sharedPathsAdvice();
    } catch (IllegalStateException | URISyntaxException e) {
      String cause = rootCause(e);
      String advice = cause.contains("JAR not found") ? sharedPathsAdvice() : RESTART_ADVICE;
      return "JVM " + pid + " refused the attach: " + cause + "\n" + advice;
    }
  }

  private static String sharedPathsAdvice() {
    return "It must see this jar, the rules and the temporary folder under the same paths:"
        + " if it runs in a container, run this command there.";
  }

  private static String rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null
        ? rootCause(cause)
        : Objects.toString(failure.getMessage(), failure.toString()).trim();
  }
}
