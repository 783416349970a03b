package dev.lockweave.invocation;

import dev.lockweave.rules.Rule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A rule that selects a method. */
public final class RuleMatch {
  public final Rule rule;

  /** Those of the method that the rule names, not of an override; empty if compiled out. */
  public final List<String> argumentNames;

  public final ArgumentLayout layout;

  public RuleMatch(Rule rule, List<String> argumentNames, ArgumentLayout layout) {
    this.layout = layout;
    this.rule = rule;
    this.argumentNames = Collections.unmodifiableList(new ArrayList<>(argumentNames));
  }
}
