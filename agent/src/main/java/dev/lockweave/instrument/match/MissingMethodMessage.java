package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The message for a rule whose class does not have the method or lambda that it names. */
final class MissingMethodMessage {
  private static final int MAX_CANDIDATES = 20;

  private MissingMethodMessage() {}

  /** Takes the methods of the class and of all its supertypes. */
  static String explain(
      MatchReason reason,
      MethodPattern pattern,
      String className,
      List<MethodDeclaration> methods) {
    String start = reason + " names " + pattern + ", but ";
    for (MethodDeclaration method : methods) {
      if (method.matches(pattern) && !pattern.hasWildcard()) {
        String advice =
            JdkClasses.contains(method.owner)
                ? ", which is part of the JDK."
                : ". Name that class instead.";
        return start + "that method is declared in " + method.owner + advice;
      }
    }
    List<MethodDeclaration> candidates = new ArrayList<>(methods);
    candidates.removeIf(
        method ->
            !method.isWritten()
                || (!method.owner.equals(className)
                    && (!method.isVirtual() || JdkClasses.contains(method.owner))));
    Spelling.nearest(
            pattern.methodName,
            candidates.stream().map(method -> method.source.name).collect(Collectors.toList()))
        .ifPresent(name -> candidates.removeIf(method -> !method.source.name.equals(name)));
    return start
        + "the class has no such method."
        + list(candidates.stream().map(MethodDeclaration::signature));
  }

  static String explainLambda(
      MatchReason reason, MethodPattern pattern, List<LambdaExpression> lambdas) {
    Stream<String> candidates =
        lambdas.stream()
            .map(lambda -> lambda.toString().substring(lambda.container.owner.length() + 1));
    return reason + " names " + pattern + ", but the class has no such lambda." + list(candidates);
  }

  private static String list(Stream<String> candidates) {
    List<String> shown = candidates.distinct().collect(Collectors.toList());
    if (shown.size() > MAX_CANDIDATES) {
      int more = shown.size() - MAX_CANDIDATES;
      shown.subList(MAX_CANDIDATES, shown.size()).clear();
      shown.add("and " + more + " more");
    }
    return shown.isEmpty() ? "" : " Candidates: " + String.join(", ", shown) + ".";
  }
}
