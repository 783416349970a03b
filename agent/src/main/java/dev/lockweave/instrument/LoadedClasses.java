package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.instrument.match.JdkClasses;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Tells the application's classes from those of the JDK and the agent, and retransforms them. */
public final class LoadedClasses {
  private static final ClassLoader AGENT_LOADER = LoadedClasses.class.getClassLoader();

  private LoadedClasses() {}

  /** This must load no class, because it runs while the JDK's and the agent's are being loaded. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isJdkOrAgentClass(@Nullable ClassLoader loader, String className) {
    return loader == AGENT_LOADER
        || (loader != null && loader.getClass().getClassLoader() == AGENT_LOADER)
        || ((loader == null || loader == JdkClasses.PLATFORM_LOADER)
            && JdkClasses.hasJdkPackage(className))
        || className.startsWith("dev.lockweave.boot.")
        || className.startsWith("sun.reflect.")
        || className.startsWith("jdk.internal.");
  }

  /** True where another agent's transformer loads a class while it looks at one of this agent's. */
  public static boolean isDefiningAgentClass() {
    return AGENT_LOADER instanceof BooleanSupplier
        && ((BooleanSupplier) AGENT_LOADER).getAsBoolean();
  }

  static boolean isProxy(Class<?> type) {
    Class<?> superclass = type.getSuperclass();
    return GeneratedProxies.isGenerated(
        type.getName(), superclass == null ? null : superclass.getName());
  }

  /** Whether it is a hidden class, or a VM-anonymous one. The JVM's classes for lambdas are. */
  static boolean isHidden(Class<?> type) {
    return !type.isArray() && type.getName().indexOf('/') >= 0;
  }

  /** The class's name without the suffix that the JVM gives to a hidden class. */
  static String nameInFile(Class<?> type) {
    String name = type.getName();
    return isHidden(type) ? name.substring(0, name.indexOf('/')) : name;
  }

  /** The class itself, or its nearest superclass that is not generated. */
  static Class<?> withoutProxies(Class<?> type) {
    Class<?> real = type;
    while (real.getSuperclass() != null && isProxy(real)) {
      real = real.getSuperclass();
    }
    return real;
  }

  /** The loaded classes in which a method could be selected. */
  public static List<Class<?>> weavable(Instrumentation instrumentation) {
    List<Class<?>> weavable = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (!type.isArray()
          && !isJdkOrAgentClass(type.getClassLoader(), type.getName())
          && !isProxy(type)
          && !isHidden(type)
          && instrumentation.isModifiableClass(type)) {
        weavable.add(type);
      }
    }
    return weavable;
  }

  /** Takes all at once, which pauses the application once, and halves the list to find failures. */
  public static void retransform(
      Instrumentation instrumentation,
      List<Class<?>> classes,
      BiConsumer<Class<?>, Throwable> onFailure) {
    try {
      if (!classes.isEmpty()) {
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
      }
    } catch (UnmodifiableClassException
        | RuntimeException
        | LinkageError
        | VirtualMachineError failure) {
      if (classes.size() == 1) {
        onFailure.accept(classes.get(0), failure);
      } else {
        retransform(instrumentation, classes.subList(0, classes.size() / 2), onFailure);
        retransform(
            instrumentation, classes.subList(classes.size() / 2, classes.size()), onFailure);
      }
    }
  }
}
