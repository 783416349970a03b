package dev.lockweave.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs the packaged command against a node. */
final class Discover {
  private Discover() {}

  static Child ready(Jvm node) {
    Child started = node.start();
    started.awaitLine("ready");
    return started;
  }

  /** Returns once the node is being watched. */
  static Child start(Child node, String... options) {
    Child command = Jvm.command("discover", node.pid()).args((Object[]) options).start();
    command.awaitErrorLine("Watching");
    return command;
  }

  /** Ends the command as a signal does, and returns its output. */
  static String finish(Child command) {
    command.signal("TERM");
    return String.join("\n", command.awaitSuccess().stdout());
  }

  static JsonObject finishAsJson(Child command) throws JsonParserException {
    return JsonParser.object().from(finish(command));
  }

  static void call(Child node, String line) {
    assertThat(node.ask(line)).as(line).startsWith("returned");
  }

  static List<JsonObject> objects(JsonObject parent, String field) {
    return parent.getArray(field).stream().map(JsonObject.class::cast).toList();
  }

  /** As the corpus names it: {@code RacingJdbc.deposit}. */
  static String shortName(JsonObject finding) {
    String method = finding.getString("method");
    return method.substring(method.lastIndexOf('.') + 1).replace('#', '.');
  }

  /** A finding as {@code RacingJdbc.deposit | write-back | account key accountId}. */
  static String describe(JsonObject finding) {
    JsonObject rule = finding.getObject("rule");
    String key =
        Stream.of("key", "each")
            .filter(rule::has)
            .map(field -> " " + field + " " + rule.get(field))
            .collect(Collectors.joining());
    String kind = objects(finding, "races").get(0).getString("kind");
    return shortName(finding) + " | " + kind + " | " + rule.getString("name") + key;
  }
}
