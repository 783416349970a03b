package dev.lockweave.cli;

import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --rules} option, a mixin for the commands that need rules. */
final class RulesOption {
  @Option(
      names = "--rules",
      paramLabel = "FILE",
      description = "The rules file. Default: LOCKWEAVE_RULES, else ./lock-rules.yaml.")
  @Nullable String path;

  Settings settings() {
    return RulesFile.locate(path);
  }
}
