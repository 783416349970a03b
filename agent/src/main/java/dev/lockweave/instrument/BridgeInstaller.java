package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.instrument.match.ClassFileSource;
import java.lang.instrument.Instrumentation;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/**
 * Defines the agent's classes in {@code java.lang}. Appending a jar to the boot class path instead
 * would need a writable folder, and makes the JVM warn that class data sharing is off.
 */
public final class BridgeInstaller {
  private static final Set<String> DEFINED = new HashSet<>();

  private BridgeInstaller() {}

  /** Does nothing if the class has been defined before. */
  public static synchronized void defineInJavaLang(
      Instrumentation instrumentation, String className) {
    if (DEFINED.contains(className)) {
      return;
    }
    byte[] classFile = ClassFileSource.of(BridgeInstaller.class.getClassLoader()).read(className);
    try {
      if (!ClassDefiner.IS_JAVA_8) {
        ReflectiveAccess.openWith(new ModuleOpener(instrumentation)::open);
      }
      ClassDefiner.defineBeside(Object.class, className, Objects.requireNonNull(classFile));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM does not let the agent define " + className, e);
    }
    DEFINED.add(className);
  }
}
