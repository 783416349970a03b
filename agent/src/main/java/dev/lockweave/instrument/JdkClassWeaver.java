package dev.lockweave.instrument;

import dev.lockweave.host.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Weaves {@link ForkJoinPool} or {@link CompletableFuture} when a selected method first needs it,
 * so that neither the start nor any other application pays for it.
 */
final class JdkClassWeaver implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private final Class<?> type;
  private volatile boolean installed;
  private final Set<Class<?>> unwoven = ConcurrentHashMap.newKeySet();

  JdkClassWeaver(Instrumentation instrumentation, Class<?> type) {
    this.instrumentation = instrumentation;
    this.type = type;
  }

  /** To be called before a selected method's locks are acquired. */
  void ensureWoven() {
    if (!installed) {
      install();
    }
  }

  private synchronized void install() {
    if (!installed) {
      Collections.addAll(unwoven, classes());
      instrumentation.addTransformer(this, true);
      try {
        retransform();
        installed = unwoven.isEmpty();
      } finally {
        if (!installed) {
          instrumentation.removeTransformer(this);
        }
      }
      if (!installed) {
        throw new IllegalStateException(
            "Lockweave cannot weave " + type.getName() + " in this JVM; its log says why");
      }
    }
  }

  /** No later call weaves the class again. */
  synchronized void uninstall() {
    installed = true;
    if (instrumentation.removeTransformer(this)) {
      retransform();
    }
  }

  private Class<?>[] classes() {
    return Stream.concat(Stream.of(type), Stream.of(type.getDeclaredClasses()))
        .filter(this::isWoven)
        .toArray(Class<?>[]::new);
  }

  /** CompletableFuture has a nested subclass, which copies itself without its public methods. */
  private boolean isWoven(Class<?> candidate) {
    return candidate == type
        || (candidate.getSuperclass() == type
            && candidate.getName().startsWith(type.getName() + '$'));
  }

  private void retransform() {
    try {
      instrumentation.retransformClasses(classes());
    } catch (UnmodifiableClassException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    if (redefined == null || !isWoven(redefined)) {
      return null;
    }
    try {
      byte[] result =
          type == ForkJoinPool.class
              ? ForkJoinIsolation.weave(classFile)
              : CompletableFutureAdvice.weave(classFile);
      unwoven.remove(redefined);
      return result;
    } catch (RuntimeException e) {
      Log.error("Cannot weave " + type.getName(), e);
      return null;
    }
  }
}
