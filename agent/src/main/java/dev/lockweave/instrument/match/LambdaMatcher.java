package dev.lockweave.instrument.match;

import dev.lockweave.invocation.ArgumentLayout;
import dev.lockweave.rules.MethodPattern;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Works out which lambdas and method references of one class are selected. */
final class LambdaMatcher {
  private final ClassMatch match;
  private final ClassCatalog catalog;
  private final Function<String, ClassMatch> methodMatches;

  /**
   * @param methods what is selected among the class's methods, which the lambdas are added to
   * @param methodMatches gives the same for any other class
   */
  LambdaMatcher(
      ClassMatch methods, ClassCatalog catalog, Function<String, ClassMatch> methodMatches) {
    this.match = methods.copy();
    this.catalog = catalog;
    this.methodMatches = methodMatches;
  }

  /** Selects the lambda if it implements a selected method. */
  void addIfImplementing(LambdaExpression lambda) {
    for (String type : lambda.site.interfaces) {
      ClassMatch implemented = methodMatches.apply(type);
      if (!implemented.unreadableTypes.isEmpty()) {
        match.undecidedLambdas.add(lambda);
      }
      for (MatchedMethod called : implemented.overridable.values()) {
        MatchedMethod byRules = called.withoutHooks();
        MethodDeclaration resolved =
            byRules == null
                ? null
                : new ClassHierarchy(catalog, type).implementation(called.method);
        if (byRules != null
            && resolved != null
            && resolved.name.equals(lambda.site.methodName)
            && lambda.site.descriptors.contains(resolved.descriptor)) {
          addImplementation(lambda, byRules, layout(lambda, resolved));
        }
      }
    }
  }

  /**
   * A reference such as {@code bank::send} passes the call to another implementation, which takes
   * the locks itself if it is woven. Unless that is a method of one of the application's classes,
   * only the object can tell: it may be a proxy with nothing behind it.
   */
  private void addImplementation(
      LambdaExpression lambda, MatchedMethod called, ArgumentLayout layout) {
    Handle target = lambda.site.implementation;
    String targetType = target.getOwner().replace('/', '.');
    MethodDeclaration referred = otherImplementation(lambda, called.method, targetType);
    MatchedMethod inTarget =
        referred == null ? null : methodMatches.apply(targetType).overridable.get(called.method.id);
    boolean isTargetWoven =
        referred != null
            && !target.isInterface()
            && !referred.isAbstract()
            && !JdkClasses.contains(referred.owner);
    MatchedMethod selected = isTargetWoven ? called.minus(inTarget) : called;
    if (selected != null) {
      match.add(selected.on(lambda.method, layout));
    }
    if (inTarget != null && !isTargetWoven) {
      match.selectedInTarget.merge(lambda.method.id, inTarget, MatchedMethod::plus);
    }
  }

  /** The method that a bound reference refers to, if that implements the called method too. */
  private @Nullable MethodDeclaration otherImplementation(
      LambdaExpression lambda, MethodDeclaration called, String targetType) {
    Handle target = lambda.site.implementation;
    boolean isBound =
        lambda.site.capturedTypes.size() == 1
            && (target.getTag() == Opcodes.H_INVOKEVIRTUAL
                || target.getTag() == Opcodes.H_INVOKEINTERFACE);
    if (!isBound || !target.getName().equals(called.name)) {
      return null;
    }
    ClassHierarchy hierarchy = new ClassHierarchy(catalog, targetType);
    MethodDeclaration referred = hierarchy.find(target.getName(), target.getDesc(), owner -> true);
    return hierarchy.implementation(called).equals(referred) ? referred : null;
  }

  /** A body takes the captured values first, and its {@code this} is not the lambda. */
  private static ArgumentLayout layout(LambdaExpression lambda, MethodDeclaration implemented) {
    int captured =
        Type.getArgumentCount(lambda.method.descriptor)
            - Type.getArgumentCount(implemented.descriptor);
    ArgumentLayout declared = implemented.source.layout;
    return new ArgumentLayout(
        declared.methodName,
        captured + declared.first,
        declared.count,
        lambda.isMethodReference() ? ArgumentLayout.Receiver.THIS : ArgumentLayout.Receiver.NONE);
  }

  /**
   * Selects the lambdas that a pattern names by their method, and returns whether there are any.
   */
  boolean addNamed(MatchReason reason, List<LambdaExpression> lambdas) {
    boolean found = false;
    for (LambdaExpression lambda : lambdas) {
      if (lambda.matches(Objects.requireNonNull(reason.pattern))) {
        match.add(
            new MatchedMethod(
                lambda.method, Collections.singletonList(reason.withArgumentsOf(lambda.method))));
        found = true;
      }
    }
    return found;
  }

  /** Reports a pattern that names a lambda which neither the class nor its companion has. */
  void reportMissing(MatchReason reason, ClassDeclaration declaration) {
    MethodPattern pattern = Objects.requireNonNull(reason.pattern);
    String companionName = declaration.language.companion();
    ClassDeclaration companion = companionName == null ? null : catalog.declaration(companionName);
    if (reason.isRequired()
        && !pattern.hasClassWildcard()
        && (companion == null
            || companion.lambdas.stream().noneMatch(lambda -> lambda.matches(pattern)))) {
      match.ruleErrors.add(
          MissingMethodMessage.explainLambda(reason, pattern, declaration.lambdas));
    }
  }

  ClassMatch build() {
    return match;
  }
}
