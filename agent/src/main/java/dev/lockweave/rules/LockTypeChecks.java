package dev.lockweave.rules;

import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreSettings.Kind;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which types of lock go with which store, and with each other. */
final class LockTypeChecks {
  private LockTypeChecks() {}

  private static Set<LockType> keptBy(Kind store) {
    return store == Kind.JDBC || store == Kind.QUORUM
        ? EnumSet.of(LockType.EXCLUSIVE, LockType.DEDUPE, LockType.ONCE)
        : EnumSet.allOf(LockType.class);
  }

  /** Why a store cannot keep a type; null if it can. */
  static @Nullable String refusal(Kind store, LockType type) {
    Set<LockType> kept = keptBy(store);
    return kept.contains(type)
        ? null
        : "A " + Words.of(store) + " store cannot keep a " + type + " lock; it keeps " + kept + ".";
  }

  /** Equal for types that are stored alike, and so can share a key. */
  static LockType family(LockType type) {
    return type == LockType.READ ? LockType.WRITE : type;
  }

  /** Why a rule cannot share its name with an earlier one; null if it can. */
  static @Nullable String clash(Rule rule, @Nullable Rule earlier) {
    if (earlier == null || family(rule.type) == family(earlier.type)) {
      return null;
    }
    return String.format(
        "The lock '%s' is %s here but %s at %s. Only read and write can share a name:"
            + " give one of the two another 'name'.",
        rule.name, rule.type, earlier.type, earlier.origin);
  }
}
