package dev.lockweave.instrument;

import dev.lockweave.instrument.match.JdkClasses;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives classes the {@link InitializerAdvice}, and gives it to them again at each retransformation.
 * It stays after a detach: the JVM lets nobody remove a member, so without it no other agent or
 * debugger could change these classes.
 */
final class InitializerTransformer implements ClassFileTransformer {
  private final Instrumentation instrumentation;
  private final Map<@Nullable ClassLoader, Set<String>> advisedClasses = new WeakHashMap<>();
  private boolean isRegistered;

  InitializerTransformer(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Returns the class file with the advice. The class must not be loaded yet. */
  byte[] advise(@Nullable ClassLoader loader, String className, byte[] classFile) {
    byte[] advised = InitializerAdvice.addTo(classFile);
    synchronized (this) {
      if (!isRegistered) {
        instrumentation.addTransformer(this, true);
        isRegistered = true;
      }
      advisedClasses.computeIfAbsent(loader, absent -> new HashSet<>()).add(className);
    }
    return advised;
  }

  synchronized boolean isAdvised(@Nullable ClassLoader loader, String className) {
    ClassLoader key = loader == null ? JdkClasses.PLATFORM_LOADER : loader;
    return advisedClasses.getOrDefault(key, Collections.emptySet()).contains(className);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain protection,
      byte[] classFile) {
    return redefined != null && isAdvised(loader, redefined.getName())
        ? InitializerAdvice.addTo(classFile)
        : null;
  }
}
