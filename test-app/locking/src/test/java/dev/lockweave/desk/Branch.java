package dev.lockweave.desk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.desk.Clerk;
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

/** One JVM of the desk application, and the calls that a test makes in it. */
final class Branch implements AutoCloseable {
  private static final AtomicInteger IDS = new AtomicInteger();

  final Child jvm;

  private Branch(Jvm jvm) {
    this.jvm = jvm.start();
  }

  /** Settings are the {@code NAME=value} pairs that desk.yaml refers to. */
  static Branch on(String store, String... settings) {
    Jvm jvm =
        clerk()
            .agent(Project.file("test-app/locking/src/test/resources/desk.yaml"))
            .env("STORE", store);
    for (String setting : settings) {
      jvm.env(setting.split("=")[0], setting.split("=")[1]);
    }
    return new Branch(jvm);
  }

  static Branch withExample(String file, String redisUrl) {
    return new Branch(
        clerk().agent(Project.file("agent-config-examples/" + file)).env("REDIS_URL", redisUrl));
  }

  static Branch under(String rules) {
    return new Branch(clerk().rules(rules));
  }

  static Branch withoutAgent() {
    return new Branch(clerk());
  }

  private static Jvm clerk() {
    return Jvm.main(Clerk.class)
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

  Order order(Object... words) {
    Order order = new Order("t" + IDS.incrementAndGet());
    jvm.send(
        order.id + " " + Stream.of(words).map(String::valueOf).collect(Collectors.joining(" ")));
    return order;
  }

  /** Begins a call, which stays in the method once it gets there. */
  Order call(String method, String key) {
    return order("call", method, key);
  }

  /** A call that is in the method. */
  Order enter(String method, String key) {
    return call(method, key).entered();
  }

  /** The outcome of a call that leaves the method at once. */
  String pass(String method, String key) {
    return call(method, key).finish();
  }

  @Override
  public void close() {
    jvm.close();
  }

  final class Order {
    final String id;

    private Order(String id) {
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

    Order entered() {
      return saw("entered");
    }

    Order saw(String name) {
      eventually(() -> event(name).isPresent() || event("ended").isPresent() || !jvm.isAlive());
      assertThat(event(name)).as("%s %s in %s", id, name, jvm).isPresent();
      return this;
    }

    /** Waits for a call that has been turned away, or a crowd that is running. */
    String outcome() {
      return saw("ended").event("ended").orElseThrow();
    }

    String value() {
      assertThat(outcome()).startsWith("returned");
      return outcome().substring("returned".length()).trim();
    }

    Order send(String verb) {
      jvm.send(id + " " + verb);
      return this;
    }

    String finish() {
      return send("return").outcome();
    }
  }
}
