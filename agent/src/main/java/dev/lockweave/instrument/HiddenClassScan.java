package dev.lockweave.instrument;

import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.invocation.RuleMatch;
import dev.lockweave.rules.RuleMode;
import java.lang.annotation.Annotation;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Compares the hidden classes that exist with a plan. None of them can be woven any more. */
final class HiddenClassScan {
  private static final String CAUSE =
      " of a hidden class that exists already, and the JVM lets nobody change such a class.";

  private final WeavingPlan plan;
  private final LogOnce log;
  private final Set<String> errors = new LinkedHashSet<>();

  /** It must come before the scan of the other classes, which weaves what these ones inherit. */
  HiddenClassScan(
      Instrumentation instrumentation,
      LoaderRegistry loaders,
      HiddenClassWeaver weaver,
      WeavingPlan plan,
      LogOnce log) {
    this.plan = plan;
    this.log = log;
    // Those that were woven for earlier rules must be in the list, and all in it need their files.
    weaver.awaitDefinitions();
    List<Class<?>> hidden = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (HiddenClassFile.isApplicationClass(type)) {
        hidden.add(type);
      }
    }
    weaver.awaitDefinitions();
    for (Class<?> type : hidden) {
      checkMethods(HiddenClassFile.of(type), loaders.of(type));
      if (HiddenClassFile.keptFor(type) == null) {
        checkAnnotations(type);
      }
    }
  }

  /** Why a selected method of a hidden class cannot run under its lock. */
  Set<String> errors() {
    return errors;
  }

  private void checkMethods(HiddenClassFile file, LoaderState loader) {
    ClassMatch match = file.matcher(loader, plan.criteria()).match(file.name);
    plan.register(file.name, match);
    errors.addAll(match.weavingErrors());
    for (MatchedMethod matched : HiddenClassWeaver.ownMethods(file.name, match)) {
      if (!file.wovenMethods.contains(matched.method.id)) {
        matched.matches().forEach(rule -> reportUnreachable(rule, matched));
      }
    }
  }

  private void reportUnreachable(RuleMatch match, MatchedMethod matched) {
    String message =
        "Rule "
            + match.rule
            + " selects the method "
            + matched.method
            + CAUSE
            + " Start the application with this rule, or select the method that calls it.";
    if (match.rule.mode == RuleMode.ENFORCE) {
      errors.add(message);
    } else if (match.rule.mode == RuleMode.OBSERVE) {
      log.warn(message);
    }
  }

  /** The outline of a class that was defined before an attach has no annotations. */
  private void checkAnnotations(Class<?> type) {
    for (Method method : HiddenClassFile.methodsOf(type)) {
      for (Annotation annotation : method.getDeclaredAnnotations()) {
        if (plan.criteria().annotationTypes().contains(annotation.annotationType().getName())) {
          errors.add(
              "An annotation selects the method "
                  + LoadedClasses.nameInFile(type)
                  + "#"
                  + method.getName()
                  + CAUSE
                  + " Start the application with the agent.");
        }
      }
    }
  }
}
