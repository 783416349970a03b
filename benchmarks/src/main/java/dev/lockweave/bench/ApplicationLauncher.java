package dev.lockweave.bench;

import com.acme.bench.StartUpApplication;
import com.acme.bench.boot.BootStartUpApplication;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Starts applications whose generated classes have a real method for each of 1,000 rules. */
final class ApplicationLauncher implements AutoCloseable {
  static final int CLASSES = 100;
  private static final int METHODS = 10;
  private static final String KEY = "lockweave:rule0:1";

  /** An application, with Lockweave if it has rules. */
  record Setup(String label, Supplier<Jvm> application, int rules) {}

  /** The first call is made as soon as the application has started, and waits for the store. */
  record Start(double millis, double cpuMillis, double firstCallMillis) {}

  record Footprint(long threads, long heap) {}

  private final RedisServer redis = RedisServer.start();
  private final Path generated = Leftovers.folder();
  private final BenchOptions options;

  ApplicationLauncher(BenchOptions options) throws IOException {
    this.options = options;
    List<Path> sources = new ArrayList<>();
    String methods = join(METHODS, i -> "void method" + i + "(String id) {}");
    for (int i = 0; i < CLASSES; i++) {
      String source =
          """
          package com.acme.generated;
          public class Service%d implements Runnable { public void run() { method0("1"); } %s }
          """;
      sources.add(
          Files.writeString(
              generated.resolve("Service" + i + ".java"), source.formatted(i, methods)));
    }
    compile(sources, generated);
  }

  static void compile(List<Path> sources, Path into) {
    Stream<String> options = Stream.of("-g", "-proc:none", "-d", into.toString());
    String[] arguments =
        Stream.concat(options, sources.stream().map(Path::toString)).toArray(String[]::new);
    ToolProvider.findFirst("javac").orElseThrow().run(System.err, System.err, arguments);
  }

  /** This JVM's class path, less the libraries that Spring Boot would find and set up. */
  static Path[] bootClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.matches(".*(lock4j|kotlin-stdlib|spring-test).*"))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toArray(Path[]::new);
  }

  Jvm plain(int classes) {
    return Jvm.main(StartUpApplication.class)
        .classPath(LockBusyException.class)
        .classPath(generated)
        .args(classes);
  }

  Jvm withOpenTelemetry() {
    return plain(1)
        .options(
            "-javaagent:"
                + Project.file("benchmarks/target/dependency/opentelemetry-javaagent.jar"))
        .property("otel.traces.exporter", "none")
        .property("otel.metrics.exporter", "none")
        .property("otel.logs.exporter", "none");
  }

  Jvm springBoot() {

    return Jvm.main(BootStartUpApplication.class.getName())
        .classPath(bootClassPath())
        .classPath(generated)
        .args(CLASSES);
  }

  /** Times one start, then checks that the class was woven if, and only if, it has a rule. */
  Start start(Setup setup) {
    Jvm jvm = jvm(setup);
    redis.jedis().hset(KEY, "another-node", "1");
    long before = System.nanoTime();
    try (Child child = jvm.start()) {
      child.awaitLine("@started");
      long started = System.nanoTime();
      double cpuMillis = child.cpu().toNanos() / 1e6;
      String answer = ask(child, "call");
      var start =
          new Start((started - before) / 1e6, cpuMillis, (System.nanoTime() - started) / 1e6);
      if (answer.equals("@busy") != setup.rules > 0) {
        throw new IllegalStateException(setup.label + " did not lock as its rules say: " + child);
      }
      child.closeInput().awaitExit();
      return start;
    }
  }

  /** The threads and heap in use a while after one call. */
  Footprint idle(Setup setup) throws InterruptedException {
    redis.jedis().del(KEY);
    try (Child child = jvm(setup).start()) {
      child.awaitLine("@started");
      ask(child, "call");
      Thread.sleep(2 * options.round().toMillis());
      String[] words = ask(child, "footprint").split(" ");
      return new Footprint(Long.parseLong(words[1]), Long.parseLong(words[2]));
    }
  }

  @Override
  public void close() {
    redis.close();
  }

  private Jvm jvm(Setup setup) {
    Jvm jvm = setup.application.get();
    if (setup.rules > 0) {
      String rule =
          "- {method: com.acme.generated.Service%d#method%d, name: rule%d, key: id, wait: 0}";
      jvm.rules(
          "store: {timeout: 1m, url: '%s'}\nrules:\n".formatted(redis.url())
              + join(setup.rules, i -> rule.formatted(i % CLASSES, i / CLASSES, i)));
    }
    return options.apply(jvm, setup.label.replaceAll("\\W+", "-"));
  }

  private static String ask(Child child, String question) {
    return child.send(question).awaitLine("@");
  }

  static String join(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
  }
}
