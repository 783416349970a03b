package dev.lockweave.harness;

import java.nio.file.Path;

/** The JDKs to fork. A test that uses any but {@link #CURRENT} is tagged "all". */
public enum Jdk {
  CURRENT,
  JAVA_8,
  JAVA_25;

  public Path home() {
    return switch (this) {
      case CURRENT -> Path.of(System.getProperty("java.home"));
      case JAVA_8 -> Tools.home("jdk8");
      case JAVA_25 -> Tools.home("jdk25");
    };
  }

  /** A program of this JDK, such as {@code java} or {@code jcmd}. */
  public Path program(String name) {
    return home().resolve("bin").resolve(name);
  }
}
