package dev.lockweave.select;

import dev.lockweave.rules.MethodPattern;
import dev.lockweave.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The message for a rule whose class lacks its method. */
final class NoSuchMethod {
  private static final int MOST_CANDIDATES = 20;

  private NoSuchMethod() {}

  static String explain(
      Reason reason, MethodPattern pattern, String className, List<Declaration> lineage) {
    String start = reason + " names " + pattern + ", but ";
    for (Declaration method : lineage) {
      if (method.matches(pattern) && !pattern.hasWildcard()) {
        String advice =
            Jdk.owns(method.owner) ? ", which is part of the JDK." : ". Name that class instead.";
        return start + "that method is declared in " + method.owner + advice;
      }
    }
    List<Declaration> candidates = new ArrayList<>(lineage);
    candidates.removeIf(
        method ->
            !method.isWritten()
                || (!method.owner.equals(className)
                    && (!method.isVirtual() || Jdk.owns(method.owner))));
    Optional<String> meant =
        Spelling.nearest(
            pattern.methodName,
            candidates.stream().map(method -> method.name).collect(Collectors.toList()));
    meant.ifPresent(name -> candidates.removeIf(method -> !method.name.equals(name)));
    List<String> shown =
        candidates.stream().map(Declaration::signature).distinct().collect(Collectors.toList());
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
