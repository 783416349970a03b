package dev.lockweave.mixed;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.mixed.RemoteControl;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.nio.file.Path;
import java.util.List;

/** A JVM with one build of the agent, and that build's commands. */
final class Node implements AutoCloseable {
  private final String name;
  private final Path jar;
  private final Path rules;
  private final Child jvm;
  private int calls;

  Node(String name, Path jar, Path rules) {
    this.name = name;
    this.jar = jar;
    this.rules = rules;
    jvm = Jvm.main(RemoteControl.class).options("-javaagent:" + jar + "=" + rules).start();
  }

  String pid() {
    return Long.toString(jvm.pid());
  }

  List<String> log() {
    return jvm.stderr();
  }

  /** Starts a call on a thread of its own. */
  Call start(String method, String key) {
    var call = new Call(jvm, "call-" + ++calls);
    jvm.ask("start %s %s %s".formatted(call.thread, method, key));
    return call;
  }

  /** Returns once the call is inside its method, where it stays until it is ended. */
  Call enter(String method, String key) {
    Call call = start(method, key);
    assertThat(call.await()).as("%s(%s) on %s", method, key, jvm).isEqualTo("running");
    return call;
  }

  /** Makes a whole call, and says how it ended. */
  String call(String method, String key) {
    return start(method, key).end();
  }

  /** The entries that {@code locks} or {@code nodes} lists. The command must find no problem. */
  List<JsonObject> list(String command) throws JsonParserException {
    Child child = Jvm.jar(jar).args(command, "--json", "--rules", rules).run().awaitSuccess();
    JsonObject report = JsonParser.object().from(String.join("\n", child.stdout()));
    return report.getArray(command).stream().map(JsonObject.class::cast).toList();
  }

  @Override
  public void close() {
    jvm.close();
  }

  @Override
  public String toString() {
    return name;
  }

  /** One call. Each method returns its state, as {@link RemoteControl} words it. */
  record Call(Child jvm, String thread) {
    String state() {
      return jvm.ask("state " + thread);
    }

    String await() {
      return jvm.ask("await " + thread);
    }

    String end() {
      return jvm.ask("end " + thread);
    }
  }
}
