package dev.lockweave.rules;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the methods that rules would match, without putting the rules in force. */
public interface MatchFinder {
  /**
   * For each rule, from the file or an annotation, its methods with their argument names.
   *
   * @param alsoClasses classes to look at besides the loaded ones, spelt as in a rule
   */
  Map<Rule, ? extends Map<String, List<String>>> find(Settings settings, Set<String> alsoClasses);
}
