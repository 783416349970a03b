package dev.lockweave.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that {@code scripts/test --all} installs. */
public final class Tools {
  private Tools() {}

  /** The folder of something that {@code scripts/packages.sh} puts in the cache, by its name. */
  public static Path home(String environment) {
    String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    Path home = Path.of(user, ".cache", "lockweave", environment);
    if (!Files.isDirectory(home)) {
      throw missing(home);
    }
    return home;
  }

  /** A program in a conda-forge environment. */
  public static Path program(String environment, String name) {
    return home(environment).resolve("bin").resolve(name);
  }

  /** A program on PATH. */
  public static Path program(String name) {
    return onPath(name).orElseThrow(() -> missing(name));
  }

  static Optional<Path> onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static IllegalStateException missing(Object what) {
    return new IllegalStateException(what + " is missing: `scripts/test --all` installs it");
  }
}
