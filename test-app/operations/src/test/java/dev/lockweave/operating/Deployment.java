package dev.lockweave.operating;

import static org.awaitility.Awaitility.await;

import com.acme.depot.CommandLoop;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.LockException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.awaitility.core.ThrowingRunnable;

/** The test application's nodes on one store, and an operator's commands against that store. */
final class Deployment implements AutoCloseable {
  /** Text that would do harm in a page, a terminal or a log if it were not kept as text. */
  static final String HOSTILE_TEXT = "<img src=x onerror=alert(1)>\"\u001b[2J\n\u00e9*";

  /** A field of {@code store}, so that a slow machine is not taken for an outage. */
  static final String LONG_TIMEOUT = "timeout: 1m";

  private final List<Child> children = new ArrayList<>();
  private final String store;

  /** Takes the value of the rules' {@code store} field, on one line. */
  Deployment(String store) {
    this.store = store;
  }

  Deployment(RedisServer redis) {
    this("{url: '" + redis.url() + "', " + LONG_TIMEOUT + "}");
  }

  AppNode node() {
    return node("", jvm -> jvm);
  }

  AppNode node(String moreSettings, UnaryOperator<Jvm> configure) {
    Child jvm = start(configure.apply(depot()).agent(rules(moreSettings)));
    jvm.awaitLine("ready");
    return new AppNode(jvm);
  }

  static Jvm depot() {
    return Jvm.main(CommandLoop.class).classPath(LockException.class);
  }

  /** A command that may read its input. */
  Child start(Object... command) {
    return start(Jvm.command(command).args("--rules", rules("")));
  }

  Child run(Object... command) {
    Child child = start(command).closeInput();
    child.awaitExit();
    return child;
  }

  /** Starts the console on a free port, and returns its address. */
  URI console(Object... options) {
    Child console = start(Jvm.command("console", "--port", 0, "--rules", rules("")).args(options));
    return URI.create(console.nextLine().replaceFirst(".* ", ""));
  }

  List<JsonObject> locks(Object... filter) {
    Child command = start(Jvm.command("locks", "--json", "--rules", rules("")).args(filter));
    return objects(json(command.awaitSuccess()), "locks");
  }

  Child start(Jvm jvm) {
    Child child = jvm.start();
    children.add(child);
    return child;
  }

  Path rules(String moreSettings) {
    try {
      String depot =
          Files.readString(Project.file("test-app/operations/src/test/resources/depot.yaml"));
      return Files.writeString(
          Leftovers.folder().resolve("depot.yaml"),
          "store: " + store + "\n" + depot + moreSettings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonObject json(Child command) {
    try {
      return JsonParser.object().from(String.join("\n", command.stdout()));
    } catch (JsonParserException e) {
      throw new AssertionError("No JSON from " + command, e);
    }
  }

  static List<JsonObject> objects(JsonObject owner, String field) {
    return owner.getArray(field).stream().map(JsonObject.class::cast).toList();
  }

  static void eventually(ThrowingRunnable assertion) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .atMost(Child.PATIENCE)
        .untilAsserted(assertion);
  }

  @Override
  public void close() {
    children.forEach(Child::close);
  }
}
