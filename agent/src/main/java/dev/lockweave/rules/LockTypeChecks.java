package dev.lockweave.rules;

import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreSettings.StoreKind;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a store supports a lock type, and that rules which share a name have compatible
 * types.
 */
final class LockTypeChecks {
  private LockTypeChecks() {}

  private static Set<LockType> supportedBy(StoreKind store) {
    return store == StoreKind.LOCAL || store == StoreKind.REDIS || store == StoreKind.REDISSON
        ? EnumSet.allOf(LockType.class)
        : EnumSet.of(LockType.EXCLUSIVE, LockType.DEDUPE, LockType.ONCE);
  }

  /** Why a store does not support a type; null if it does. */
  static @Nullable String whyUnsupported(StoreKind store, LockType type) {
    Set<LockType> supported = supportedBy(store);
    return supported.contains(type)
        ? null
        : "A "
            + Keywords.of(store)
            + " store cannot keep a "
            + type
            + " lock; it keeps "
            + supported
            + ".";
  }

  /** Equal for types that are stored alike, and so can share a key. */
  static LockType family(LockType type) {
    return type == LockType.READ ? LockType.WRITE : type;
  }

  /** Why a rule cannot share its name with an earlier one; null if it can. */
  static @Nullable String conflict(Rule rule, @Nullable Rule earlier) {
    if (earlier == null || family(rule.type) == family(earlier.type)) {
      return null;
    }
    return String.format(
        "The lock '%s' is %s here but %s at %s. Only read and write can share a name:"
            + " give one of the two another 'name'.",
        rule.name, rule.type, earlier.type, earlier.origin);
  }
}
