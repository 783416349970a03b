package dev.lockweave.cli.application;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells which libraries are named after the application, as its own modules usually are. */
final class OwnModuleDetector {
  private final Set<String> words;

  OwnModuleDetector(List<Path> application) {
    words =
        application.stream()
            .flatMap(path -> Arrays.stream(words(path.toAbsolutePath().normalize().toString())))
            .collect(Collectors.toSet());
  }

  boolean isOwnModule(String library) {
    String[] name = words(library);
    return name.length > 0 && words.contains(name[0]);
  }

  private static String[] words(String path) {
    return path.replaceFirst("(?s).*[/\\\\]", "").toLowerCase(Locale.ROOT).split("\\P{L}+");
  }
}
