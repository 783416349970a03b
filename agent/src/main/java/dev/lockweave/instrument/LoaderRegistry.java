package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.instrument.match.JdkClasses;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The application's class loaders, and which of the JVM's classes are the application's. */
final class LoaderRegistry {
  private static final ClassLoader AGENT = LoaderRegistry.class.getClassLoader();

  /**
   * Whether a loader's code has been run for a resource. The JVM shows a transformer no class that
   * is loaded while it is at work, so the classes which that code needed may have slipped past.
   */
  final AtomicBoolean calledLoader = new AtomicBoolean();

  private final Map<ClassLoader, LoaderState> byLoader = new WeakHashMap<>();

  synchronized LoaderState of(@Nullable ClassLoader loader) {
    return byLoader.computeIfAbsent(
        loader == null ? JdkClasses.LOADER : loader, key -> new LoaderState(key, this));
  }

  LoaderState of(Class<?> type) {
    return of(type.getClassLoader());
  }

  synchronized List<LoaderState> all() {
    return new ArrayList<>(byLoader.values());
  }

  /** The loader that has defined a class, for choice an ancestor of the one that asks. */
  synchronized @Nullable LoaderState definerOf(String className, @Nullable ClassLoader asking) {
    for (ClassLoader above = asking; above != null; above = above.getParent()) {
      LoaderState domain = byLoader.get(above);
      if (domain != null && domain.defines(className)) {
        return domain;
      }
    }
    for (LoaderState domain : byLoader.values()) {
      if (domain.defines(className)) {
        return domain;
      }
    }
    return null;
  }

  /** Must load no class: it runs while the JDK's and the agent's own are being loaded. */
  @SuppressWarnings("ReferenceEquality")
  static boolean isForeign(@Nullable ClassLoader loader, String className) {
    return loader == AGENT
        || (loader != null && loader.getClass().getClassLoader() == AGENT)
        || ((loader == null || loader == JdkClasses.LOADER) && JdkClasses.hasPackageOf(className))
        || className.startsWith("dev.lockweave.boot.")
        || className.startsWith("sun.reflect.")
        || className.startsWith("jdk.internal.");
  }

  /** True where another agent's transformer loads a class while it looks at one of ours. */
  static boolean isDefiningAgentClass() {
    return AGENT instanceof BooleanSupplier && ((BooleanSupplier) AGENT).getAsBoolean();
  }

  static boolean isProxy(Class<?> type) {
    Class<?> above = type.getSuperclass();
    return GeneratedProxies.isGenerated(type.getName(), above == null ? null : above.getName());
  }

  /** The loaded classes in which a method could be selected. */
  static List<Class<?>> loaded(Instrumentation instrumentation) {
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (!type.isArray()
          && !isForeign(type.getClassLoader(), type.getName())
          && !isProxy(type)
          && instrumentation.isModifiableClass(type)) {
        loaded.add(type);
      }
    }
    return loaded;
  }
}
