package dev.lockweave.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's rules load, and its links lead somewhere. */
class ManualTest {
  private static final Pattern YAML = Pattern.compile("(?s)```yaml\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");

  static Stream<Path> pages() throws IOException {
    return Stream.concat(Files.list(Project.file("")), Files.list(Project.file("docs")))
        .filter(file -> file.toString().endsWith(".md"));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyRulesFileOrRuleLoads(Path page) throws IOException {
    for (MatchResult block : YAML.matcher(Files.readString(page)).results().toList()) {
      // What the reader supplies: variables, a driver's jar and a password file.
      String yaml =
          block
              .group(1)
              .replaceAll("\\$\\{(\\w+)}", "\\${$1:-supplied-by-the-reader}")
              .replaceAll("(?m)^ *(driver|password-file):.*\n", "");
      if (yaml.matches("(?s)(\\s*#[^\n]*\n)*\\s*- (method|annotation):.*")) {
        yaml = "rules:\n" + yaml;
      }
      if (Pattern.compile("(?m)^(store|rules|user|defaults):").matcher(yaml).find()) {
        String file =
            Pattern.compile("(?m)^store:").matcher(yaml).find() ? yaml : "store: local\n" + yaml;
        assertThatCode(() -> RulesFile.parse(file)).as(file).doesNotThrowAnyException();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(ManualTest::anchor))
            .as(link.group())
            .contains(link.group(2));
      }
    }
  }

  private static String anchor(String heading) {
    return heading
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\d -]", "")
        .trim()
        .replace(' ', '-');
  }
}
