package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.instrument.match.ClassFileSource;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Objects;

/**
 * Defines {@code java.lang.LockweaveBridge}. Appending a jar to the boot class path would need a
 * writable folder, and makes the JVM warn that class data sharing is off.
 */
final class BridgeInstaller {
  private static final String NAME = "java.lang.LockweaveBridge";

  private static boolean defined;

  private BridgeInstaller() {}

  static synchronized void define(Instrumentation instrumentation) {
    if (defined) {
      return;
    }
    byte[] classFile =
        Objects.requireNonNull(
            ClassFileSource.of(BridgeInstaller.class.getClassLoader()).read(NAME));
    try {
      if (System.getProperty("java.specification.version").startsWith("1.")) {
        defineOnJava8(classFile);
      } else {
        ReflectiveAccess.openWith(new ModuleOpener(instrumentation)::open);
        defineByLookup(classFile);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM does not let the agent define " + NAME, e);
    }
    BridgeHandler.install();
    defined = true;
  }

  private static void defineOnJava8(byte[] classFile) throws ReflectiveOperationException {
    Class<?> unsafe = Class.forName("sun.misc.Unsafe");
    Method define =
        unsafe.getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class);
    Object instance = ReflectiveAccess.to(unsafe.getDeclaredField("theUnsafe")).get(null);
    define.invoke(instance, NAME, classFile, 0, classFile.length, null, null);
  }

  private static void defineByLookup(byte[] classFile) throws ReflectiveOperationException {
    ReflectiveAccess.open(Object.class);
    Object lookup =
        MethodHandles.class
            .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
            .invoke(null, Object.class, MethodHandles.lookup());
    MethodHandles.Lookup.class
        .getMethod("defineClass", byte[].class)
        .invoke(lookup, (Object) classFile);
  }
}
