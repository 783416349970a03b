package dev.lockweave.mixed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.grack.nanojson.JsonParserException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.Tools;
import dev.lockweave.mixed.Node.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.provider.Arguments;

/** A node of this build and a node of release 0.1.0, in the types that every store keeps. */
@Tag("all")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CommonTypesContract {
  static final String BUSY = "dev.lockweave.LockBusyException";

  /** A field of {@code store}, so that a slow machine is not taken for an outage. */
  static final String LONG_TIMEOUT = "timeout: 1m";

  @AutoClose private Node current;
  @AutoClose private Node released;

  /** The value of {@code store} in the rules file, on one line. */
  abstract String store();

  String rules() throws IOException {
    return resource("common-types.yaml");
  }

  @BeforeAll
  void startNodes() throws IOException {
    String text = "store: " + store() + "\nrules:\n" + rules();
    Path file = Files.writeString(Leftovers.folder().resolve("lock-rules.yaml"), text);
    current = new Node("this build", Project.agentJar(), file);
    released = new Node("0.1.0", Tools.home("release-0.1.0").resolve("lockweave-agent.jar"), file);
  }

  List<Arguments> bothDirections() {
    return List.of(Arguments.of(current, released), Arguments.of(released, current));
  }

  @InBothDirections
  void exclusive(Node holder, Node other) {
    assertExcludes(holder, "exclusive", other, "exclusive");
  }

  @InBothDirections
  void severalKeys(Node holder, Node other) {
    String shared = newKey();
    Call held = holder.enter("each", newKey() + "," + shared);

    assertThat(other.call("each", shared + "," + newKey())).startsWith(BUSY);
    assertThat(other.call("each", newKey() + "," + newKey())).isEqualTo("returned");
    assertEntersOnlyAfter(held, other.start("eachWaiting", shared + "," + newKey()));
  }

  @InBothDirections
  void dedupe(Node holder, Node other) {
    assertWindowExcludes(holder, other, "dedupe", BUSY);
  }

  @InBothDirections
  void dedupeByADigestOfTheArguments(Node holder, Node other) {
    assertWindowExcludes(holder, other, "dedupeByArguments", BUSY);
  }

  @InBothDirections
  void once(Node holder, Node other) {
    assertWindowExcludes(holder, other, "once", "skipped");
  }

  @Test
  void theCommandsOfEachBuildShowBothNodesAndTheirLocks() throws JsonParserException {
    Call ofCurrent = current.enter("exclusive", "of-current");
    Call ofReleased = released.enter("exclusive", "of-released");

    for (Node node : List.of(current, released)) {
      assertThat(node.list("locks"))
          .as("locks of %s", node)
          .extracting(lock -> tuple(lock.get("key"), lock.get("pid"), lock.get("thread")))
          .contains(
              tuple("lockweave:exclusive:of-current", current.pid(), ofCurrent.thread()),
              tuple("lockweave:exclusive:of-released", released.pid(), ofReleased.thread()));
      await()
          .pollInSameThread()
          .atMost(Child.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(node.list("nodes"))
                      .as("nodes of %s", node)
                      .extracting(status -> status.getString("pid"))
                      .containsExactlyInAnyOrder(current.pid(), released.pid()));
      assertThat(node.log()).noneMatch(line -> line.contains("Nodes disagree"));
    }
    assertThat(List.of(ofCurrent.end(), ofReleased.end())).containsOnly("returned");
  }

  static void assertExcludes(Node holder, String heldMethod, Node other, String otherMethod) {
    String key = newKey();
    Call held = holder.enter(heldMethod, key);

    assertThat(other.call(otherMethod, key)).startsWith(BUSY);
    Call waiter = other.start(otherMethod + "Waiting", key);
    assertThat(other.call(otherMethod, newKey())).isEqualTo("returned");
    assertEntersOnlyAfter(held, waiter);
  }

  static void assertEntersOnlyAfter(Call held, Call waiter) {
    assertThat(waiter.state()).isEqualTo("waiting");
    assertThat(held.end()).isEqualTo("returned");
    assertThat(waiter.await()).isEqualTo("running");
    assertThat(waiter.end()).isEqualTo("returned");
  }

  /** It has a character that is not ASCII, so that both builds must encode keys alike. */
  static String newKey() {
    return "\u00e9-" + UUID.randomUUID();
  }

  static String resource(String name) throws IOException {
    return Files.readString(Project.file("test-app/mixed-versions/src/test/resources/" + name));
  }

  private static void assertWindowExcludes(Node holder, Node other, String method, String refusal) {
    String key = newKey();
    Call first = holder.enter(method, key);

    assertThat(other.call(method, key)).as("while the first call runs").startsWith(refusal);
    assertThat(first.end()).isEqualTo("returned");
    assertThat(other.call(method, newKey())).as("another key").isEqualTo("returned");
    assertThat(other.call(method, key)).as("after the first call").startsWith(refusal);
  }
}
