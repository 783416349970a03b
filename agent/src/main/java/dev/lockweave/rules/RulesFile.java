package dev.lockweave.rules;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds and reads the rules. */
public final class RulesFile {
  private RulesFile() {}

  public static Settings locate(@Nullable String path) {
    throw new UnsupportedOperationException();
  }

  public static Settings read(Path file) {
    throw new UnsupportedOperationException();
  }

  public static Settings parse(String yaml) {
    throw new UnsupportedOperationException();
  }
}
