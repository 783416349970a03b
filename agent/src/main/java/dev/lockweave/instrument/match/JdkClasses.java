package dev.lockweave.instrument.match;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The JDK's own classes. The agent runs on them, so it reads them but never weaves them. */
public final class JdkClasses {
  public static final ClassLoader PLATFORM_LOADER = platformLoader();

  private static final ClassFileSource FILES = ClassFileSource.of(PLATFORM_LOADER);

  private static final String[] PACKAGES = {
    "java.",
    "javax.",
    "jdk.",
    "sun.",
    "com.sun.",
    "org.w3c.",
    "org.xml.",
    "org.ietf.",
    "org.omg.",
    "org.jcp."
  };

  private JdkClasses() {}

  static boolean contains(String className) {
    return className.startsWith("java.")
        || (hasJdkPackage(className)
            && PLATFORM_LOADER.getResource(className.replace('.', '/') + ".class") != null);
  }

  /** Tells the JDK's classes from an application's on the boot or extension path. */
  public static boolean hasJdkPackage(String className) {
    for (String prefix : PACKAGES) {
      if (className.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  static byte @Nullable [] read(String className) {
    return FILES.read(className);
  }

  private static ClassLoader platformLoader() {
    ClassLoader loader = Objects.requireNonNull(JdkClasses.class.getClassLoader());
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }
}
