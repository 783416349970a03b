package dev.lockweave.instrument;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a class from being loaded unless the transformer has finished with it under the newest
 * rules. The JVM goes on without a transformer that has run out of stack or memory, and does not
 * call one for the classes that are loaded while it is at work.
 *
 * <p>HotSpot calls {@code ClassLoader.addClass} just before a class becomes visible, and abandons
 * the definition if that throws. {@code defineClass} then weaves the bytes itself and tries again.
 * If it runs out of stack or memory too, the application gets that error, and can load the class
 * later: the JVM remembers only linkage errors.
 *
 * <p>Some classes reach the JVM in other ways, such as from a CDS archive or a {@code Lookup}, and
 * their bytes cannot be replaced. Such a class is inspected here, and loads only if weaving would
 * not change it.
 */
final class ClassDefinitionGuard {
  private final LockTransformer transformer;
  private final PendingDefinitions pending;
  private final InheritedMethodWeaver inheritedMethods;

  ClassDefinitionGuard(
      LockTransformer transformer,
      PendingDefinitions pending,
      InheritedMethodWeaver inheritedMethods) {
    this.transformer = transformer;
    this.pending = pending;
    this.inheritedMethods = inheritedMethods;
    // Loads the classes that these methods need, which they could not load for themselves.
    pending.ofThread().remove(new MissedByTransformerError("").className);
  }

  /** Returns the bytes to define in place of these, or null to keep them. */
  byte @Nullable [] beforeDefinition(
      ClassLoader loader, @Nullable String name, byte[] bytes, int offset, int length) {
    if (isExempt(loader, name)
        || bytes == null
        || offset < 0
        || length < 0
        || length > bytes.length - offset) {
      return null;
    }
    PendingDefinitions.OfThread thread = pending.ofThread();
    thread.begin(
        name != null
            ? name
            : PendingDefinitions.nameIn(Arrays.copyOfRange(bytes, offset, offset + length)));
    return thread.transformerDepth == 0
        ? null
        : transformer.weave(
            loader, name, false, Arrays.copyOfRange(bytes, offset, offset + length));
  }

  /** Throws if the class must not become visible as it is. */
  void checkBeforeRegistration(ClassLoader loader, Class<?> type) {
    pending.noteGuardIsCalled();
    if (LoadedClasses.isJdkOrAgentClass(loader, type.getName())) {
      return;
    }
    PendingDefinitions.OfThread thread = pending.ofThread();
    PendingDefinitions.Definition definition = thread.remove(type.getName());
    if (ProxyClasses.isProxyClass(type) && !tryAdmit(type, definition, thread)) {
      admitProxyClass(type, thread);
    }
    if (LoadedClasses.isProxy(type)) {
      return;
    }
    while (!tryAdmit(type, definition, thread)) {
      if ((definition != null && definition.canRetry) || !isWovenAsItMustBe(type, definition)) {
        throw new MissedByTransformerError(type.getName());
      }
      definition = thread.remove(type.getName());
    }
  }

  /** Its bytes cannot be had again, but its interfaces tell what must be woven. */
  private void admitProxyClass(Class<?> type, PendingDefinitions.OfThread thread) {
    thread.setAdmitted(type);
    boolean isAdmitted = false;
    try {
      isAdmitted = transformer.isProxyClassWovenOrAwaited(type);
    } finally {
      if (!isAdmitted) {
        thread.setAdmitted(null);
      }
    }
    if (!isAdmitted) {
      throw new MissedByTransformerError(type.getName());
    }
  }

  private boolean tryAdmit(
      Class<?> type,
      PendingDefinitions.@Nullable Definition definition,
      PendingDefinitions.OfThread thread) {
    if (inheritedMethods.wasWovenTooEarly(type, transformer.plans())) {
      return false;
    }
    thread.setAdmitted(type);
    if ((definition != null && definition.wovenFor == transformer.generation())
        || transformer.plans().isEmpty()
        // Its definition began before an attach.
        || (definition == null && transformer.requestFirstScanAgain())) {
      return true;
    }
    thread.setAdmitted(null);
    return false;
  }

  /** Whether weaving the class under the newest rules gives the bytes that the JVM has. */
  private boolean isWovenAsItMustBe(
      Class<?> type, PendingDefinitions.@Nullable Definition definition) {
    byte[] classFile = definition != null ? definition.classFile : CodeSources.classFileOf(type);
    if (classFile == null || !PendingDefinitions.nameIn(classFile).equals(type.getName())) {
      return false;
    }
    byte[] inJvm = definition != null ? definition.woven : null;
    byte[] needed = transformer.weave(type.getClassLoader(), type.getName(), false, classFile);
    if (!Arrays.equals(needed, inJvm)) {
      pending.ofThread().remove(type.getName());
      return false;
    }
    return true;
  }

  /** Returns the bytes to try again with, or null to let the failure stand. */
  byte @Nullable [] afterFailedDefinition(
      ClassLoader loader,
      @Nullable String name,
      byte[] bytes,
      int offset,
      int length,
      Throwable failure) {
    if (isExempt(loader, name)) {
      return null;
    }
    pending.ofThread().setAdmitted(null);
    if (failure instanceof MissedByTransformerError) {
      byte[] classFile = Arrays.copyOfRange(bytes, offset, offset + length);
      String className = name != null ? name : PendingDefinitions.nameIn(classFile);
      if (className.equals(((MissedByTransformerError) failure).className)) {
        pending.ofThread().begin(className);
        byte[] woven = transformer.weave(loader, name, false, classFile);
        return woven != null ? woven : classFile;
      }
    }
    if (name != null) {
      pending.ofThread().remove(name);
    }
    return null;
  }

  private static boolean isExempt(ClassLoader loader, @Nullable String name) {
    return LoadedClasses.isJdkOrAgentClass(loader, name == null ? "" : name);
  }

  private static final class MissedByTransformerError extends VirtualMachineError {
    private static final long serialVersionUID = 1L;

    final String className;

    MissedByTransformerError(String className) {
      super(
          "Lockweave could not inspect "
              + className
              + " just now, so it was not loaded. Stack or memory may have run out; it can be loaded again.");
      this.className = className;
    }
  }
}
