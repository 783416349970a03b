package dev.lockweave.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A JVM to fork, as often as needed. Options and agents keep the order in which they are given.
 *
 * <pre>{@code
 * try (Child shop = Jvm.main(Shop.class).rules(yaml).args("sku-1").start()) {
 *   shop.awaitLine("ready");
 * }
 * }</pre>
 */
public final class Jvm {
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private final List<String> wrapper = new ArrayList<>();
  private final List<String> launch;
  private final List<String> options = new ArrayList<>(QUICK_START);
  private final List<String> classPath = new ArrayList<>();
  private final List<String> args = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private Path folder = Leftovers.folder();
  private Jdk jdk = Jdk.CURRENT;

  private Jvm(String... launch) {
    this.launch = List.of(launch);
  }

  /** Runs a class, with only its own jar or folder on the class path. */
  public static Jvm main(Class<?> main) {
    return main(main.getName()).classPath(main);
  }

  public static Jvm main(String className) {
    return new Jvm(className);
  }

  public static Jvm jar(Path jar) {
    return new Jvm("-jar", jar.toString());
  }

  /** Runs {@code module/class}; give {@code --module-path} as an option. */
  public static Jvm module(String moduleAndClass) {
    return new Jvm("--module", moduleAndClass);
  }

  /** Runs the packaged agent's command line. */
  public static Jvm command(Object... args) {
    return jar(Project.agentJar()).args(args);
  }

  public Jvm on(Jdk jdk) {
    this.jdk = jdk;
    return this;
  }

  /** Adds the packaged agent with this text as its rules, saved as {@link #rulesFile()}. */
  public Jvm rules(String yaml) {
    return agent(Unchecked.get(() -> Files.writeString(rulesFile(), yaml)));
  }

  /** Adds the packaged agent with a rules file. */
  public Jvm agent(Path rules) {
    return options("-javaagent:" + Project.agentJar() + "=" + rules);
  }

  /** Adds the packaged agent with no argument. */
  public Jvm agent() {
    return options("-javaagent:" + Project.agentJar());
  }

  public Jvm options(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  public Jvm property(String name, Object value) {
    return options("-D" + name + "=" + value);
  }

  /** Keeps the JVM's usual compilers and collector, which tests trade for a quick start. */
  public Jvm fullSpeed() {
    options.removeAll(QUICK_START);
    return this;
  }

  /** Lowers the number of files and sockets that the JVM can have open. */
  public Jvm maxOpenFiles(int limit) {
    wrapper.addAll(List.of("sh", "-c", "ulimit -n " + limit + " && exec \"$@\"", "sh"));
    return this;
  }

  /** Adds the jars or folders that these classes came from. */
  public Jvm classPath(Class<?>... types) {
    return classPath(Stream.of(types).map(Project::locationOf).toArray(Path[]::new));
  }

  public Jvm classPath(Path... entries) {
    Stream.of(entries).map(Path::toString).forEach(classPath::add);
    return this;
  }

  /** Adds this JVM's whole class path. */
  public Jvm inheritClassPath() {
    return classPath(
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath())
            .toArray(Path[]::new));
  }

  public Jvm env(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  public Jvm args(Object... more) {
    Stream.of(more).map(Object::toString).forEach(args::add);
    return this;
  }

  /** Sets the working folder, which is otherwise a new, empty one. */
  public Jvm in(Path folder) {
    this.folder = folder;
    return this;
  }

  /** The working folder's {@code lock-rules.yaml}. */
  public Path rulesFile() {
    return folder.resolve("lock-rules.yaml");
  }

  public Child start() {
    var command = new ArrayList<>(wrapper);
    command.add(jdk.program("java").toString());
    command.addAll(options);
    if (!classPath.isEmpty()) {
      command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath)));
    }
    command.addAll(launch);
    command.addAll(args);
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    // The developer's own settings would change what the child does, or prints.
    builder.environment().keySet().removeIf(name -> name.matches("LOCKWEAVE_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(environment);
    return Child.start(builder);
  }

  /** Starts the JVM with no input, and returns once it has exited, with any status. */
  public Child run() {
    try (Child child = start().closeInput()) {
      child.awaitExit();
      return child;
    }
  }
}
