package dev.lockweave.instrument;

import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.Privileged;
import dev.lockweave.transaction.OpenTransactions;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Weaves each class as the JVM defines it, for the plan in force and for one being prepared. */
final class LockTransformer implements ClassFileTransformer {
  /** Made beforehand, because it is also needed when stack or memory has run out. */
  private static final byte[] UNLOADABLE = unloadableClass();

  private static final int MAX_CAUSES = 10;

  private final LoaderRegistry loaders;
  private final InheritedMethodWeaver inheritedMethods;
  private final PendingDefinitions pending;
  private final LogOnce log;

  /** Replaced as a whole, so that no class is woven for half of a change. */
  private volatile Plans plans = new Plans(null, null, 0);

  LockTransformer(
      LoaderRegistry loaders,
      InheritedMethodWeaver inheritedMethods,
      PendingDefinitions pending,
      LogOnce log) {
    this.loaders = loaders;
    this.inheritedMethods = inheritedMethods;
    this.pending = pending;
    this.log = log;
    // Loads the classes that transform needs first, which it could not load for itself.
    LoadedClasses.isJdkOrAgentClass(null, "");
    OpenTransactions.classLoaded("", null);
  }

  /** Weaves for both plans from now on. */
  void prepare(@Nullable WeavingPlan current, WeavingPlan next) {
    plans = new Plans(current, next, plans.generation + 1);
  }

  /** Weaves for one of the two plans from now on, or for none. */
  void settleOn(@Nullable WeavingPlan plan) {
    // An inherited method must not be awaited for a plan that nothing is woven for.
    plans.both.stream().filter(dropped -> !dropped.equals(plan)).forEach(WeavingPlan::retire);
    plans = new Plans(plan, null, plans.generation);
  }

  /** Rises whenever more methods may have to be woven. */
  int generation() {
    return plans.generation;
  }

  /** The plan in force and the one being prepared, as far as there are any. */
  List<WeavingPlan> plans() {
    return plans.both;
  }

  /** Whether no rules are in force yet, and the first will wait for one more scan. */
  boolean requestFirstScanAgain() {
    Plans now = plans;
    return now.current == null && now.next != null && now.next.requestScan();
  }

  /** Whether a new proxy class is woven for each plan, or that plan will wait for one more scan. */
  boolean isProxyClassWovenOrAwaited(Class<?> type) {
    for (WeavingPlan plan : plans.both) {
      if (!ProxyClasses.isWovenFor(loaders.of(type), type, plan) && !plan.requestScan()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain protection,
      byte[] classFile) {
    if (redefined == ClassLoader.class) {
      return ClassLoaderAdvice.weave(classFile);
    }
    if (redefined != null && HiddenClassAdvice.DEFINERS.contains(redefined)) {
      return HiddenClassAdvice.weave(redefined, classFile);
    }
    // A loader need not give the name. The JDK's own classes without one are lambda forms.
    String name = internalName == null ? null : internalName.replace('/', '.');
    if ((name == null && loader == null)
        || LoadedClasses.isJdkOrAgentClass(loader, name == null ? "" : name)) {
      return null;
    }
    boolean guardWillRefuse = redefined == null && loader != null && pending.isGuarded();
    try {
      if (loader == null && redefined == null && name != null) {
        pending.addBootClass(name);
      }
      return weave(loader, name, redefined != null, classFile);
    } catch (Throwable outOfResources) {
      pending.countResourceFailure();
      return guardWillRefuse ? null : UNLOADABLE;
    }
  }

  /**
   * Returns the class to define, or null if there is nothing to weave.
   *
   * @throws VirtualMachineError if stack or memory has run out
   */
  byte @Nullable [] weave(
      @Nullable ClassLoader loader, @Nullable String name, boolean isLoaded, byte[] classFile) {
    PendingDefinitions.OfThread thread = pending.ofThread();
    Plans now = plans;
    thread.transformerDepth++;
    try {
      String className = name != null ? name : PendingDefinitions.nameIn(classFile);
      byte[] woven =
          Privileged.isNeeded()
              ? Privileged.call(() -> restoreAndWeave(loader, className, isLoaded, classFile, now))
              : restoreAndWeave(loader, className, isLoaded, classFile, now);
      // The guard never hears of the classes that Java 8 generates for lambdas.
      if (!isLoaded && loader != null && !GeneratedProxies.hasGeneratedName(className)) {
        thread.markWoven(className, now.generation, classFile, woven);
      }
      return woven;
    } finally {
      thread.transformerDepth--;
    }
  }

  /** A retransformation must keep the parameter names, even if it weaves nothing. */
  private byte @Nullable [] restoreAndWeave(
      @Nullable ClassLoader loader, String name, boolean isLoaded, byte[] classFile, Plans now) {
    byte[] complete = isLoaded ? ParameterNames.restore(classFile, loaders.of(loader)) : classFile;
    byte[] woven = weaveOrRefuse(loader, name, isLoaded, complete, now);
    return woven == null && complete != classFile ? complete : woven;
  }

  private byte @Nullable [] weaveOrRefuse(
      @Nullable ClassLoader loader, String name, boolean isLoaded, byte[] classFile, Plans now) {
    OpenTransactions.classLoaded(name, loader);
    LoaderState state = loaders.of(loader);
    if (now.next != null) {
      try {
        return new ClassTransformation(state, classFile, isLoaded, inheritedMethods, log)
            .weave(now.both);
      } catch (RuntimeException | Error failure) {
        rethrowIfOutOfResources(failure);
        if (!now.next.refuse(WeavingException.reasons(name, failure))) {
          return refuseClass(name, failure);
        }
      }
    }
    try {
      return now.current == null
          ? null
          : new ClassTransformation(state, classFile, isLoaded, inheritedMethods, log)
              .weave(Collections.singletonList(now.current));
    } catch (RuntimeException | Error failure) {
      rethrowIfOutOfResources(failure);
      return refuseClass(name, failure);
    }
  }

  /** The JVM would swallow an exception, and load the class without its locks. */
  private byte[] refuseClass(String name, Throwable failure) {
    WeavingException.reasons(name, failure).forEach(log::error);
    log.error("Refused to load " + name + ": it would run without its lock.");
    return UNLOADABLE;
  }

  /** Such a failure passes, so it must not make the class unloadable for good. */
  private static void rethrowIfOutOfResources(Throwable failure) {
    Throwable cause = failure;
    for (int i = 0; cause != null && i < MAX_CAUSES; i++) {
      if (cause instanceof StackOverflowError || cause instanceof OutOfMemoryError) {
        throw (Error) cause;
      }
      cause = cause.getCause();
    }
  }

  /** A class with an illegal name, which the JVM quotes in the error that the application gets. */
  private static byte[] unloadableClass() {
    ClassWriter writer = new ClassWriter(0);
    String name = "Lockweave cannot lock a method of this class; its log says why";
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    return writer.toByteArray();
  }

  private static final class Plans {
    final @Nullable WeavingPlan current;
    final @Nullable WeavingPlan next;
    final List<WeavingPlan> both;
    final int generation;

    Plans(@Nullable WeavingPlan current, @Nullable WeavingPlan next, int generation) {
      this.current = current;
      this.next = next;
      this.generation = generation;
      this.both = Stream.of(current, next).filter(Objects::nonNull).collect(Collectors.toList());
    }
  }
}
