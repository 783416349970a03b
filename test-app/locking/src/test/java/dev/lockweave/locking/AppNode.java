package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.app.CommandLoop;
import dev.lockweave.LockException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One JVM of the test application, and the calls that a test makes in it. */
final class AppNode implements AutoCloseable {
  private static final AtomicInteger IDS = new AtomicInteger();

  final Child jvm;

  private AppNode(Jvm jvm) {
    this.jvm = jvm.start();
  }

  /** Settings are the {@code NAME=value} pairs that locked-methods.yaml refers to. */
  static AppNode on(String store, String... settings) {
    Jvm jvm =
        application()
            .agent(Project.file("test-app/locking/src/test/resources/locked-methods.yaml"))
            .env("STORE", store);
    for (String setting : settings) {
      jvm.env(setting.split("=")[0], setting.split("=")[1]);
    }
    return new AppNode(jvm);
  }

  static AppNode withExample(String file, String redisUrl) {
    return new AppNode(
        application()
            .agent(Project.file("agent-config-examples/" + file))
            .env("REDIS_URL", redisUrl));
  }

  static AppNode withRules(String rules) {
    return new AppNode(application().rules(rules));
  }

  static AppNode withoutAgent() {
    return new AppNode(application());
  }

  private static Jvm application() {
    return Jvm.main(CommandLoop.class)
        .classPath(LockException.class)
        .property("file.encoding", "UTF-8")
        .property("stdout.encoding", "UTF-8");
  }

  static void eventually(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(5))
        .atMost(Child.PATIENCE)
        .until(condition);
  }

  Command send(Object... words) {
    Command command = new Command("t" + IDS.incrementAndGet());
    jvm.send(
        command.id + " " + Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ")));
    return command;
  }

  /** Starts a call. Once in the method, it stays there until it is told to finish. */
  Command call(String method, String key) {
    return send("call", method, key);
  }

  /** Starts a call, and waits until it is in the method. */
  Command enter(String method, String key) {
    return call(method, key).awaitEntered();
  }

  /** Makes a call whose body returns at once, and gives its outcome. */
  String callAndFinish(String method, String key) {
    return call(method, key).finish();
  }

  @Override
  public void close() {
    jvm.close();
  }

  /** A command that the JVM runs on a thread of its own. */
  final class Command {
    final String id;

    private Command(String id) {
      this.id = id;
    }

    private Optional<String> event(String name) {
      String start = id + " " + name;
      return jvm.stdout().stream()
          .filter(line -> line.startsWith(start))
          .findFirst()
          .map(line -> line.substring(start.length()).trim());
    }

    boolean hasEntered() {
      return event("entered").isPresent();
    }

    boolean hasEnded() {
      return event("ended").isPresent();
    }

    Command awaitEntered() {
      return awaitEvent("entered");
    }

    Command awaitEvent(String name) {
      eventually(() -> event(name).isPresent() || hasEnded() || !jvm.isAlive());
      assertThat(event(name)).as("%s %s in %s", id, name, jvm).isPresent();
      return this;
    }

    /** Waits until the command has ended, and says what it returned or threw. */
    String outcome() {
      return awaitEvent("ended").event("ended").orElseThrow();
    }

    String value() {
      assertThat(outcome()).startsWith("returned");
      return outcome().substring("returned".length()).trim();
    }

    Command signal(String verb) {
      jvm.send(id + " " + verb);
      return this;
    }

    String finish() {
      return signal("return").outcome();
    }
  }
}
