package dev.lockweave.cli.check;

import dev.lockweave.cli.application.ApplicationClasses;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchReason;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.rules.AdoptionRule;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RuleMode;
import dev.lockweave.rules.Settings;
import dev.lockweave.text.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the patterns and annotations that select nothing to lock, and says why. */
final class UnmatchedRules {
  /** The name of {@code Proxy}'s factory as a whole constant of a class file, after its length. */
  private static final String PROXY_FACTORY = "\0\20newProxyInstance";

  private final ApplicationClasses application;
  private final MethodMatcher matcher;

  /** Both hold pairs of a rule and a pattern of it, which is null for an annotation. */
  private final Set<List<?>> implemented = new HashSet<>();

  private final Map<List<?>, String> onlyAbstract = new LinkedHashMap<>();

  private final List<String> classes = new ArrayList<>();
  private final Set<String> absentSupertypes = new HashSet<>();

  UnmatchedRules(ApplicationClasses application, MethodMatcher matcher) {
    this.application = application;
    this.matcher = matcher;
  }

  void record(String className, ClassMatch classMatch) {
    classes.add(className);
    absentSupertypes.addAll(classMatch.unreadableTypes());
    for (MatchedMethod selected : classMatch.methods()) {
      for (MatchReason reason : selected.reasons()) {
        List<?> entry = Arrays.asList(reason.rule, reason.pattern);
        if (!selected.method.isAbstract()) {
          implemented.add(entry);
        } else if (reason.isActive()) {
          onlyAbstract.putIfAbsent(entry, reason + " selects " + selected.method);
        }
      }
    }
  }

  void report(Settings settings, CheckReport report) {
    onlyAbstract.keySet().removeAll(implemented);
    boolean makesProxies = !onlyAbstract.isEmpty() && makesProxies();
    for (String selects : onlyAbstract.values()) {
      String message = selects + ", which is abstract, and no class or lambda here implements it.";
      if (makesProxies) {
        report.warning(message + " It is locked only if a proxy does, or on a server.");
      } else {
        report.problem(message);
      }
    }
    List<AdoptionRule> unused = settings.unusedAdoptions();
    for (AdoptionRule adoption : settings.adoptions) {
      if (unused.contains(adoption)) {
        String hint =
            application.find(adoption.annotation) == null
                ? nearestClass(MethodPattern.dotted(adoption.annotation))
                : "";
        report.problem(
            "Rule " + adoption + " selects nothing: no method carries that annotation." + hint);
      }
      if (adoption.replaces != null) {
        checkAspect(
            "Rule " + adoption + " replaces " + adoption.replaces, adoption.replaces, report);
      }
    }
    for (Rule rule : settings.rules) {
      for (MethodPattern pattern : rule.methods) {
        List<?> entry = Arrays.asList(rule, pattern);
        boolean selects = implemented.contains(entry) || onlyAbstract.containsKey(entry);
        String why = selects || rule.mode == RuleMode.OFF ? null : whyNot(pattern);
        if (why != null) {
          report.problem("Rule " + rule + " names " + pattern + ", but " + why);
        }
      }
    }
  }

  /** Whether any class of the application or of its libraries calls {@code Proxy}'s factory. */
  private boolean makesProxies() {
    return application.classes().stream()
        .map(file -> application.bytesOf(file.name))
        .anyMatch(
            bytes ->
                bytes != null
                    && new String(bytes, StandardCharsets.ISO_8859_1).contains(PROXY_FACTORY));
  }

  private void checkAspect(String start, MethodPattern aspect, CheckReport report) {
    List<MethodDeclaration> methods = new ArrayList<>();
    classes.stream().filter(aspect::matchesClass).forEach(name -> methods.addAll(methodsOf(name)));
    if (methods.isEmpty()) {
      report.problem(start + ", but there is no such class." + nearestClass(aspect.className));
    } else if (methods.stream()
        .noneMatch(
            method ->
                aspect.matchesName(method.name)
                    && aspect.matchesParameters(method.parameterTypes()))) {
      report.problem(
          start + ", but the class declares no such method." + nearestMethod(aspect, methods));
    }
  }

  private List<MethodDeclaration> methodsOf(String className) {
    List<MethodDeclaration> methods = matcher.catalog().methods(className);
    return methods == null ? Collections.emptyList() : methods;
  }

  private static String nearestMethod(MethodPattern pattern, List<MethodDeclaration> methods) {
    List<String> names = new ArrayList<>();
    methods.forEach(method -> names.add(method.name));
    names.removeIf(pattern.methodName::equals);
    return Spelling.hint(pattern.methodName, names);
  }

  /** Null if the matcher has reported the reason already. */
  private @Nullable String whyNot(MethodPattern pattern) {
    if (pattern.hasClassWildcard()) {
      return "no class has such a method.";
    }
    Optional<String> named = classes.stream().filter(pattern::matchesClass).findFirst();
    if (!named.isPresent()) {
      return absentSupertypes.stream().anyMatch(pattern::matchesClass)
          ? "that class is not bundled. Give its jar to check as well."
          : "there is no such class." + nearestClass(MethodPattern.dotted(pattern.className));
    }
    ClassMatch classMatch = matcher.match(named.get());
    if (classMatch.unreadableTypes().isEmpty()) {
      return classMatch.ruleErrors().isEmpty() ? "that class is a generated proxy." : null;
    }
    return "the class declares no such method."
        + nearestMethod(pattern, methodsOf(named.get()))
        + " If it inherits it, give the jar of "
        + String.join(", ", classMatch.unreadableTypes())
        + " to check as well.";
  }

  /** The same class in another package, else one with a similar name in this package. */
  private String nearestClass(String name) {
    String simple = name.substring(name.lastIndexOf('.') + 1);
    String packagePrefix = name.substring(0, name.length() - simple.length());
    List<String> sameSimpleName = new ArrayList<>();
    List<String> samePackage = new ArrayList<>();
    application.classes().stream()
        .map(file -> MethodPattern.dotted(file.name))
        .forEach(
            other -> {
              if (other.endsWith("." + simple)) {
                sameSimpleName.add(other);
              } else if (other.startsWith(packagePrefix)) {
                samePackage.add(other.substring(packagePrefix.length()));
              }
            });
    Optional<String> suggestion =
        sameSimpleName.isEmpty()
            ? Spelling.nearest(simple, samePackage).map(packagePrefix::concat)
            : Optional.of(Spelling.nearest(name, sameSimpleName).orElse(sameSimpleName.get(0)));
    return suggestion.map(other -> " Did you mean '" + other + "'?").orElse("");
  }
}
