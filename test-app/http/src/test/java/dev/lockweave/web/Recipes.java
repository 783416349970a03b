package dev.lockweave.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules of the manual's recipes, so that the tests run what readers copy. */
final class Recipes {
  private Recipes() {}

  /** The first YAML block under a heading. */
  static String under(String heading) {
    String page = assertDoesNotThrow(() -> Files.readString(Project.file("docs/recipes.md")));
    Matcher block =
        Pattern.compile("(?s)\n## " + Pattern.quote(heading) + "\n.*?```yaml\n(.*?)```")
            .matcher(page);
    assertThat(block.find()).as(heading).isTrue();
    return block.group(1);
  }

  /** The same without its {@code rules:} line, to append to another list of rules. */
  static String rulesUnder(String heading) {
    return under(heading).replaceFirst("^rules:\n", "");
  }

  static String store(RedisServer redis) {
    return "store: {url: '" + redis.url() + "', timeout: 30s}\n";
  }
}
