package dev.lockweave.instrument.match;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The message for a rule whose class lacks its method. */
final class MissingMethodMessage {
  private static final int MOST_CANDIDATES = 20;

  private MissingMethodMessage() {}

  static String explain(
      MatchReason reason,
      MethodPattern pattern,
      String className,
      List<MethodDeclaration> lineage) {
    String start = reason + " names " + pattern + ", but ";
    for (MethodDeclaration method : lineage) {
      if (method.matches(pattern) && !pattern.hasWildcard()) {
        String advice =
            JdkClasses.owns(method.owner)
                ? ", which is part of the JDK."
                : ". Name that class instead.";
        return start + "that method is declared in " + method.owner + advice;
      }
    }
    List<MethodDeclaration> candidates = new ArrayList<>(lineage);
    candidates.removeIf(
        method ->
            !method.isWritten()
                || (!method.owner.equals(className)
                    && (!method.isVirtual() || JdkClasses.owns(method.owner))));
    Optional<String> meant =
        Spelling.nearest(
            pattern.methodName,
            candidates.stream().map(method -> method.name).collect(Collectors.toList()));
    meant.ifPresent(name -> candidates.removeIf(method -> !method.name.equals(name)));
    List<String> shown =
        candidates.stream()
            .map(MethodDeclaration::signature)
            .distinct()
            .collect(Collectors.toList());
    if (shown.size() > MOST_CANDIDATES) {
      int more = shown.size() - MOST_CANDIDATES;
      shown.subList(MOST_CANDIDATES, shown.size()).clear();
      shown.add("and " + more + " more");
    }
    return start
        + "the class has no such method."
        + (shown.isEmpty() ? "" : " Candidates: " + String.join(", ", shown) + ".");
  }
}
