package dev.lockweave.harness;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of this checkout. */
public final class Project {
  private Project() {}

  /** A file by its path from the top folder, such as {@code agent-config-examples/shop.yaml}. */
  public static Path file(String path) {
    Path file = Path.of(System.getProperty("lockweave.root", "")).resolve(path).toAbsolutePath();
    if (!Files.exists(file)) {
      throw new IllegalStateException(file + " is missing: run `mvn verify` in the top folder");
    }
    return file;
  }

  /** The jar that this build packaged, unless the property {@code lockweave.jar} names another. */
  public static Path agentJar() {
    return file(System.getProperty("lockweave.jar", "agent/target/lockweave-agent.jar"));
  }

  /** The jar or folder that a class came from. */
  public static Path locationOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
