package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.RulesException;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;

/** Works out which methods of one class are selected. {@link LambdaMatcher} adds the lambdas. */
final class ClassMatchBuilder {
  private final ClassMatch match = new ClassMatch();
  private final String className;
  private final ClassCatalog catalog;
  private final ClassHierarchy hierarchy;
  private final Function<String, ClassMatch> supertypeMatches;

  ClassMatchBuilder(
      String className, ClassCatalog catalog, Function<String, ClassMatch> supertypeMatches) {
    this.className = className;
    this.catalog = catalog;
    this.hierarchy = new ClassHierarchy(catalog, className);
    this.supertypeMatches = supertypeMatches;
    match.unreadableTypes.addAll(hierarchy.unreadableTypes());
  }

  /** Selects this class's implementation of whatever is selected in a supertype. */
  void addInherited(ClassMatch supertype) {
    supertype.overridable.values().forEach(this::addImplementation);
  }

  /**
   * Selects the bodies of an interface's methods, where the compiler keeps them in this class as
   * static methods that take the receiver first.
   */
  void addBodiesOf(String interfaceName, ClassMatch interfaceMatch) {
    String receiver = "(L" + interfaceName.replace('.', '/') + ";";
    for (MatchedMethod matched : interfaceMatch.methods()) {
      MethodDeclaration declared = matched.method;
      String bodyId =
          MethodDeclaration.id(
              className, declared.name, receiver + declared.descriptor.substring(1));
      MatchedMethod byRules = matched.withoutHooks();
      for (MethodDeclaration method : hierarchy.methods()) {
        if (byRules != null && declared.isAbstract() && method.id.equals(bodyId)) {
          add(byRules.movedTo(method));
        }
      }
    }
  }

  /** Selects the methods of a pattern that names this class. */
  void addNamed(MatchReason reason) {
    MethodPattern pattern = Objects.requireNonNull(reason.pattern);
    if (!addMatching(reason, method -> true)
        && reason.isRequired()
        && !pattern.hasClassWildcard()
        && hierarchy.unreadableTypes().isEmpty()
        && companionMethods().stream().noneMatch(method -> method.matches(pattern))) {
      match.ruleErrors.add(
          MissingMethodMessage.explain(reason, pattern, className, hierarchy.methods()));
    }
  }

  /**
   * Selects the methods of a pattern that names this class by an alias, such as the outer class of
   * a companion object. A wildcard reaches only the methods that such a class exposes as its own.
   */
  void addNamedByAlias(MatchReason reason, String alias) {
    List<MethodDeclaration> exposed =
        Objects.requireNonNull(reason.pattern).hasNameWildcard() ? catalog.methods(alias) : null;
    addMatching(
        reason,
        method -> exposed == null || exposed.stream().anyMatch(other -> forwards(other, method)));
  }

  private static boolean forwards(MethodDeclaration from, MethodDeclaration to) {
    Handle target = from.source.forwardsTo;
    return target != null && target.getOwner().equals(to.owner) && target.getName().equals(to.name);
  }

  private List<MethodDeclaration> companionMethods() {
    ClassDeclaration declaration = catalog.declaration(className);
    String companion = declaration == null ? null : declaration.language.companion();
    List<MethodDeclaration> methods = companion == null ? null : catalog.methods(companion);
    return methods == null ? Collections.emptyList() : methods;
  }

  /** Returns whether the pattern names any method here. */
  private boolean addMatching(MatchReason reason, Predicate<MethodDeclaration> isVisible) {
    MethodPattern pattern = Objects.requireNonNull(reason.pattern);
    boolean found = false;
    for (MethodDeclaration named : hierarchy.methods()) {
      if (!named.matches(pattern)
          || !isVisible.test(named)
          || (pattern.hasNameWildcard() && isInline(named) && Modifier.isPrivate(named.access))
          || !(isOwn(named) || (!pattern.hasWildcard() && isInherited(named)))) {
        continue;
      }
      found = true;
      // A body in another class is selected there, by that class's alias.
      MethodDeclaration method = reason.hook == null ? hierarchy.pastForwarder(named) : named;
      if (method != null) {
        MatchedMethod matched =
            new MatchedMethod(method, Collections.singletonList(reason.withArgumentsOf(method)));
        if (isOwn(method)) {
          add(matched);
        } else {
          addImplementation(matched);
        }
      }
    }
    return found;
  }

  void addAnnotated(RuleAnnotations annotations) {
    for (MethodDeclaration method : hierarchy.methods()) {
      MatchedMethod earlier = match.method(method.id);
      // A compiler copies a function's annotations to each method that it makes of it.
      boolean isCopy = method.source.forwardsTo != null || (earlier != null && earlier.isMoved());
      if (isOwn(method) && method.isWritten() && !isCopy) {
        for (String type : method.annotations.keySet()) {
          if (annotations.types().contains(type)) {
            addAnnotation(method, type, annotations);
          }
        }
      }
    }
  }

  private void addAnnotation(MethodDeclaration method, String type, RuleAnnotations annotations) {
    Map<String, Object> attributes = Objects.requireNonNull(method.annotations.get(type));
    try {
      add(new MatchedMethod(method, annotations.reasons(method, type, attributes, catalog)));
    } catch (RulesException invalid) {
      // A user who cannot recompile can still replace an invalid annotation with a rule.
      MatchedMethod byRules = match.method(method.id);
      if (byRules == null
          || !byRules.hasFileRuleNamed(RuleAnnotations.lockName(method, type, attributes))) {
        (invalid.isEnforced() ? match.weavingErrors : match.ruleErrors).addAll(invalid.mistakes());
      }
    }
  }

  private static boolean isInline(MethodDeclaration method) {
    return method.source.kind == SourceFunction.FunctionKind.INLINE;
  }

  private void refuseInline(MatchedMethod matched) {
    String error =
        selects(matched)
            + "is inline: Kotlin callers run a copy of its body, which cannot be locked. Select the function that calls it.";
    if (matched.hasRuleIn(RuleMode.ENFORCE)) {
      match.inlineErrors.add(error);
      match.weavingErrors.add(error);
    } else if (matched.hasRuleIn(RuleMode.OBSERVE)) {
      match.ruleErrors.add(error);
    }
  }

  ClassMatch build() {
    for (MatchedMethod matched : match.methods()) {
      if (isInline(matched.method)) {
        refuseInline(matched);
      }
      String obstacle = matched.needsWeaving() ? obstacle(matched.method) : null;
      if (obstacle != null && matched.isRequired()) {
        match.weavingErrors.add(selects(matched) + obstacle);
      } else if (obstacle != null) {
        match.methods.remove(matched.method.id);
      }
    }
    return match;
  }

  private static String selects(MatchedMethod matched) {
    return matched.reasons().get(0) + " selects " + matched.method + ", which ";
  }

  private static @Nullable String obstacle(MethodDeclaration method) {
    if (JdkClasses.contains(method.owner)) {
      return "is part of the JDK and cannot be woven. Select a method of the application.";
    }
    return Modifier.isNative(method.access)
        ? "is native and cannot be woven. Select the method that calls it."
        : null;
  }

  private boolean isOwn(MethodDeclaration method) {
    return method.owner.equals(className);
  }

  private boolean isInherited(MethodDeclaration method) {
    return method.isVirtual()
        && method.canBeOverriddenIn(className)
        && !JdkClasses.contains(method.owner);
  }

  private void addImplementation(MatchedMethod called) {
    match.overridable.merge(called.method.id, called, MatchedMethod::plus);
    MethodDeclaration implementation = hierarchy.implementation(called.method);
    // A value class implements an interface by forwarding to a body that callers also use directly.
    MethodDeclaration body = hierarchy.pastForwarder(implementation);
    MatchedMethod byRules = called.withoutHooks();
    if (byRules != null
        && body != null
        && body.isStatic()
        && body.source.layout.count == implementation.source.layout.count) {
      add(byRules.on(body));
    }
    add(called.on(implementation));
  }

  private void add(MatchedMethod matched) {
    MethodDeclaration method = matched.method;
    if (method.isVirtual()) {
      match.overridable.merge(method.id, matched, MatchedMethod::plus);
    }
    MatchedMethod added =
        isOwn(method)
            ? matched
            : matched.minus(supertypeMatches.apply(method.owner).method(method.id));
    if (added != null) {
      match.add(added);
    }
  }
}
