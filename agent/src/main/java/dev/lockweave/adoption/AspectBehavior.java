package dev.lockweave.adoption;

import dev.lockweave.rules.Rule;
import dev.lockweave.store.LockType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an aspect does that a rule would take away by replacing it. */
public final class AspectBehavior {
  private final @Nullable String extraWork;
  private final boolean keepsLock;

  /** Whether the only class that it names is the called method's, which can be an interface. */
  final boolean namesCalledType;

  /** An aspect that must be kept, for a reason that starts with "it". */
  AspectBehavior(String reason) {
    this(reason, false, false);
  }

  AspectBehavior(@Nullable String extraWork, boolean keepsLock, boolean namesCalledType) {
    this.namesCalledType = namesCalledType;
    this.extraWork = extraWork;
    this.keepsLock = keepsLock;
  }

  /** Why this rule may not replace the aspect, as a clause that starts with "it". */
  public Optional<String> whyNotReplacedBy(Rule rule) {
    return rule.forceReplace ? Optional.empty() : whyNotReplacedBy(rule.type);
  }

  public Optional<String> whyNotReplacedBy(LockType type) {
    if (extraWork == null && keepsLock && type != LockType.DEDUPE && type != LockType.ONCE) {
      return Optional.of("it keeps its lock after the call, which only a dedupe or once rule does");
    }
    return Optional.ofNullable(extraWork);
  }
}
