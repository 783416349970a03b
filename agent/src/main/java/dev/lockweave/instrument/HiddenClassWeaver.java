package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Privileged;
import dev.lockweave.host.StackSpaceCheck;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchedMethod;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Weaves a hidden class before it is defined. The JVM lets nobody change it later, so the methods
 * of rules that are off are woven too, and {@link HiddenClassScan} refuses a rule that comes late.
 */
final class HiddenClassWeaver {
  private static final long TIMEOUT_SECONDS = 60;

  private final LoaderRegistry loaders;
  private final LockTransformer transformer;
  private final LogOnce log;

  /** Weak, because a thread that runs out of stack may never end its definition. */
  private final Set<DefiningCall> underWay =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  HiddenClassWeaver(LoaderRegistry loaders, LockTransformer transformer, LogOnce log) {
    this.loaders = loaders;
    this.transformer = transformer;
    this.log = log;
    // Loads the classes that the first test needs, which it could not load for itself.
    HiddenClassFile.isExempt(null, "");
  }

  /**
   * Replaces the one element of {@code classFile}, and returns what to call once the JVM has
   * defined the class. That initializes it, if asked to.
   *
   * @throws LinkageError if a selected method cannot be locked
   */
  @Nullable InterceptedCall begin(
      ClassLoader loader, @Nullable String givenName, byte[][] classFile, boolean initialize) {
    String name =
        givenName != null ? givenName.replace('/', '.') : PendingDefinitions.nameIn(classFile[0]);
    if (name.isEmpty() || HiddenClassFile.isExempt(loader, name)) {
      return null;
    }
    DefiningCall definition = new DefiningCall(loader, name, classFile[0].clone(), initialize);
    // It is noted before the rules are read, so a change of rules either waits for it or is seen.
    underWay.add(definition);
    boolean isWoven = false;
    try {
      classFile[0] = Objects.requireNonNull(Privileged.call(definition::weave));
      isWoven = true;
      return definition;
    } finally {
      if (!isWoven) {
        underWay.remove(definition);
      }
    }
  }

  /** Waits for the definitions that have begun, but not for later ones. */
  void awaitDefinitions() {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
    for (DefiningCall definition : underWay.toArray(new DefiningCall[0])) {
      while (underWay.contains(definition)) {
        if (System.nanoTime() - deadline > 0) {
          underWay.remove(definition);
          throw new WeavingException(
              Collections.singleton("A thread of the application is stuck in loading a class."));
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      }
    }
  }

  /** The methods that a class declares with a body, and that a rule selects in any mode. */
  static List<MatchedMethod> ownMethods(String className, ClassMatch match) {
    List<MatchedMethod> own = match.methods();
    own.removeIf(
        matched ->
            !matched.method.owner.equals(className)
                || matched.withoutHooks() == null
                || matched.method.isAbstract()
                || Modifier.isNative(matched.method.access));
    return own;
  }

  private LinkageError refusal(String className, Iterable<String> reasons) {
    reasons.forEach(log::error);
    log.error("Refused to load " + className + ": it would run without its lock.");
    return new LinkageError(
        "Lockweave cannot lock a method of " + className + "; its log says why");
  }

  /** One hidden class on its way into the JVM. */
  private final class DefiningCall implements InterceptedCall {
    private final ClassLoader loader;
    private final String name;
    private final byte[] original;
    private final boolean initialize;
    private HiddenClassFile file;

    DefiningCall(ClassLoader loader, String name, byte[] original, boolean initialize) {
      this.loader = loader;
      this.name = name;
      this.original = original;
      this.initialize = initialize;
      this.file = new HiddenClassFile(name, original, Collections.emptySet());
    }

    /** Returns the original array if there is nothing to weave. */
    byte[] weave() {
      List<WeavingPlan> requiring = new ArrayList<>();
      Set<String> ids = new HashSet<>();
      boolean inheritsSelectedMethod = false;
      for (WeavingPlan plan : transformer.plans()) {
        ClassMatch match = match(plan);
        if (!match.weavingErrors().isEmpty() && !plan.refuse(match.weavingErrors())) {
          throw refusal(name, match.weavingErrors());
        }
        inheritsSelectedMethod |= !plan.register(name, match).isEmpty();
        List<MatchedMethod> own = ownMethods(name, match);
        ids.addAll(MatchedMethod.ids(own));
        if (own.stream().anyMatch(MatchedMethod::isRequired)) {
          requiring.add(plan);
        }
      }
      byte[] woven = ids.isEmpty() ? original : weaveOrRefuse(ids, requiring);
      return inheritsSelectedMethod ? InitializerAdvice.addTo(woven) : woven;
    }

    private byte[] weaveOrRefuse(Set<String> ids, List<WeavingPlan> requiring) {
      StackSpaceCheck.requireForWeaving();
      try {
        byte[] woven = AdviceWeaver.weave(original, ids);
        file = new HiddenClassFile(name, original, ids);
        return woven;
      } catch (RuntimeException failure) {
        List<String> reasons = WeavingException.reasons(name, failure);
        for (WeavingPlan plan : requiring) {
          if (!plan.refuse(reasons)) {
            throw refusal(name, reasons);
          }
        }
        return original;
      }
    }

    /** A loader that has no resources shows the agent a type only by loading it. */
    private ClassMatch match(WeavingPlan plan) {
      Set<String> tried = new HashSet<>();
      while (true) {
        ClassMatch match = file.matcher(loaders.of(loader), plan.criteria()).match(name);
        Set<String> unreadable = new HashSet<>(match.unreadableTypes());
        match.undecidedLambdas().forEach(lambda -> unreadable.addAll(lambda.site.interfaces));
        if (!tried.addAll(unreadable)) {
          return match;
        }
        for (String type : unreadable) {
          try {
            Class.forName(type, false, loader);
          } catch (ClassNotFoundException | LinkageError absent) {
            // The JVM will say so itself, if the class needs the type.
          }
        }
      }
    }

    @Override
    public @Nullable Object exit(@Nullable Object type, @Nullable Throwable thrown)
        throws ReflectiveOperationException {
      try {
        if (type != null) {
          file.keepFor((Class<?>) type);
        }
      } finally {
        underWay.remove(this);
      }
      if (type != null && initialize) {
        // The initializer may call a woven method, which needs the file.
        ClassDefiner.initialize((Class<?>) type);
      }
      return type;
    }
  }
}
