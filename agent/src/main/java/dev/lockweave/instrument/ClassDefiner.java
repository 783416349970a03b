package dev.lockweave.instrument;

import dev.lockweave.host.Privileged;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;

/** Defines a class in the package, module and class loader of another. */
final class ClassDefiner {
  static final boolean IS_JAVA_8 =
      System.getProperty("java.specification.version").startsWith("1.");

  private ClassDefiner() {}

  static Class<?> defineBeside(Class<?> neighbour, String name, byte[] classFile)
      throws ReflectiveOperationException {
    if (IS_JAVA_8) {
      return defineWithUnsafe(neighbour, name, classFile);
    }
    return (Class<?>)
        MethodHandles.Lookup.class
            .getMethod("defineClass", byte[].class)
            .invoke(privateLookupIn(neighbour), (Object) classFile);
  }

  /** For Java 15 and later. It throws what the class's initializer makes the JVM throw. */
  static void initialize(Class<?> type) throws ReflectiveOperationException {
    Object lookup = privateLookupIn(type);
    Method initialize = MethodHandles.Lookup.class.getMethod("ensureInitialized", Class.class);
    Privileged.asCaller(() -> ReflectiveCalls.call(initialize, lookup, type));
  }

  private static Object privateLookupIn(Class<?> type) throws ReflectiveOperationException {
    ReflectiveAccess.open(type);
    return MethodHandles.class
        .getMethod("privateLookupIn", Class.class, MethodHandles.Lookup.class)
        .invoke(null, type, MethodHandles.lookup());
  }

  private static Class<?> defineWithUnsafe(Class<?> neighbour, String name, byte[] classFile)
      throws ReflectiveOperationException {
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
    ClassLoader loader = neighbour.getClassLoader();
    ProtectionDomain domain = loader == null ? null : neighbour.getProtectionDomain();
    return (Class<?>) define.invoke(instance, name, classFile, 0, classFile.length, loader, domain);
  }
}
