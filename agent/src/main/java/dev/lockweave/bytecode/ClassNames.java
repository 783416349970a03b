package dev.lockweave.bytecode;

/** Takes binary class names apart. */
public final class ClassNames {
  private ClassNames() {}

  /** The package with its final dot; empty for a class that has no package. */
  public static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('.') + 1);
  }
}
