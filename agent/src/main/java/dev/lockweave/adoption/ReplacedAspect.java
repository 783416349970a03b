package dev.lockweave.adoption;

import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.bytecode.MethodCode;
import dev.lockweave.host.Log;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An aspect that rules replace, in one application. It is inspected at its first call, because only
 * the running aspect shows which beans it was given. The result outlives a reload, so that a call
 * which is inside a kept aspect does not then meet a rule that wants the same lock.
 */
public final class ReplacedAspect {
  private static final Map<@Nullable ClassLoader, Map<MethodPattern, ReplacedAspect>> BY_LOADER =
      new WeakHashMap<>();

  private final MethodPattern advice;
  private volatile @Nullable AspectBehavior behavior;
  private volatile boolean reported;
  private volatile boolean reportedInterface;

  private ReplacedAspect(MethodPattern advice) {
    this.advice = advice;
  }

  /** The aspect of the application that {@code lockedClass} belongs to. */
  public static synchronized ReplacedAspect of(MethodPattern advice, Class<?> lockedClass) {
    return BY_LOADER
        .computeIfAbsent(lockedClass.getClassLoader(), loader -> new HashMap<>())
        .computeIfAbsent(advice, ReplacedAspect::new);
  }

  /** Whether a call that has reached the aspect must still go through it, in spite of the rule. */
  public boolean mustRun(Supplier<AspectBehavior> inspection, Rule rule) {
    AspectBehavior known = behavior;
    Optional<String> reason =
        (known != null ? known : inspectOnce(inspection)).whyNotReplacedBy(rule);
    if (reason.isPresent() && !reported) {
      reported = true;
      Log.error(refusal(advice, reason.get(), rule));
    }
    return reason.isPresent();
  }

  /**
   * Whether the aspect puts an interface's name in its key where the rule puts the class's. It must
   * then run beside the rule, since nodes without the agent take only its key.
   */
  public boolean takesOtherKey(Rule rule, Class<?> calledType, Class<?> lockedClass) {
    AspectBehavior known = behavior;
    boolean differs =
        calledType.isInterface()
            && calledType != lockedClass
            && known != null
            && known.namesCalledType
            && !rule.forceReplace
            && rule.hasExactKey()
            && rule.key.get(0).hasClassName();
    if (differs && !reportedInterface) {
      reportedInterface = true;
      Log.warn(
          advice
              + " sees the interface "
              + calledType.getName()
              + " where 'exact-key' has the class's name. So it still runs behind JDK proxies,"
              + " and such a call takes both keys. To replace it there too, write the interface's"
              + " name in 'exact-key'.");
    }
    return differs;
  }

  public boolean isInspected() {
    return behavior != null;
  }

  /** Whether the aspect is kept and takes the rule's very key, so that the rule must not. */
  public boolean locksInPlaceOf(Rule rule) {
    AspectBehavior known = behavior;
    return known != null && rule.hasExactKey() && known.whyNotReplacedBy(rule).isPresent();
  }

  /** What the log and {@code check} say of an aspect that is kept. */
  public static String refusal(MethodPattern advice, String reason, Rule rule) {
    return advice
        + " is not replaced, because "
        + reason
        + ". "
        + (rule.hasExactKey()
            ? "Its methods are left to it, and the agent does not lock them."
            : "It runs as before, beside the rule.")
        + " To skip all that it does, set force-replace: true.";
  }

  private synchronized AspectBehavior inspectOnce(Supplier<AspectBehavior> inspection) {
    if (behavior == null) {
      behavior = inspection.get();
    }
    return behavior;
  }

  /** Reads a running aspect's code from {@code classes}. One that cannot be read is kept. */
  public static AspectBehavior inspect(Object aspect, MethodPattern advice, ClassIndex classes) {
    try {
      String className = aspect.getClass().getName().replaceFirst("\\$\\$.*", "");
      Optional<MethodCode> code = AspectInspector.findAdvice(classes, className, advice);
      return code.isPresent()
          ? new AspectInspector(classes, new LiveCollaborators(aspect), code.get()).behavior()
          : new AspectBehavior("its class file cannot be read");
    } catch (RuntimeException | LinkageError e) {
      return new AspectBehavior("it could not be inspected (" + e + ")");
    }
  }
}
