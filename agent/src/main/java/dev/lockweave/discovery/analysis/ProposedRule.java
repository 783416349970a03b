package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.trace.WatchedMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The lock that one method should take, and the races that it would prevent. */
public final class ProposedRule {
  public enum Confidence {
    SURE,
    LIKELY,
    UNSURE,
    NONE
  }

  /** It takes this many different values to rule out that an argument matched by chance. */
  private static final int VALUES_TO_BE_SURE = 3;

  public final String lockName;
  public final List<RacingMethod> races = new ArrayList<>();

  /** Empty if all calls take one lock. */
  public final List<String> expressions = new ArrayList<>();

  /** Whether the expressions are for {@code each}, and not the parts of one {@code key}. */
  public final boolean locksEach;

  public final @Nullable String when;
  public final Confidence confidence;

  /** Why this is the key, or why there is none. */
  public final String keyEvidence;

  ProposedRule(String lockName, RacingMethod race, List<String> columns, String whyNoKey) {
    this.lockName = lockName;
    races.add(race);
    List<KeyCandidates> keys = columns.stream().map(race::key).collect(Collectors.toList());
    locksEach = keys.stream().anyMatch(KeyCandidates::givesSeveralValues);
    // A null key fails the call, and calls that were not seen may well have one: an optional
    // address, or the id of an entity that is new. With its whole key null, a call has no row.
    for (KeyCandidates key : keys) {
      for (String expression : key.expressions()) {
        boolean needsDefault = (keys.size() > 1 || locksEach) && key.canBeNull(expression);
        expressions.add(needsDefault ? expression + " ?: '-'" : expression);
      }
    }
    boolean needsCondition =
        keys.size() == 1 && !locksEach && keys.get(0).canBeNull(expressions.get(0));
    when = needsCondition ? expressions.get(0) + " != null" : null;
    if (keys.isEmpty()) {
      confidence = Confidence.NONE;
      keyEvidence = whyNoKey;
      return;
    }
    int values = keys.stream().mapToInt(KeyCandidates::distinctValues).max().orElse(0);
    List<String> others =
        keys.stream().flatMap(key -> key.alternatives().stream()).collect(Collectors.toList());
    boolean allConvincing = keys.stream().allMatch(KeyCandidates::isConvincing);
    if (allConvincing && values >= VALUES_TO_BE_SURE && others.isEmpty()) {
      confidence = Confidence.SURE;
    } else {
      confidence = allConvincing ? Confidence.LIKELY : Confidence.UNSURE;
    }
    keyEvidence =
        "it matched "
            + String.join(" and ", columns)
            + " in every call, with "
            + (values == 1 ? "only one value" : "at least " + values + " different values")
            + (others.isEmpty() ? "" : "; so did " + String.join(", ", others));
  }

  public WatchedMethod method() {
    return races.get(0).method;
  }
}
