package dev.lockweave.chaos;

import java.util.List;
import java.util.Locale;

/** A method of the workers, the rule that selects it, and whom it may share a key with. */
enum Kind {
  EXCLUSIVE("account", "key: 'args[0][0]'"),
  FIXED("account", "key: 'args[0][0]', lease: 1s"),
  EACH("account", "each: 'args[0]'"),
  DEDUPE("order", "key: 'args[0][0]', type: dedupe, window: 20ms"),
  ONCE("job", "key: 'args[0][0]', type: once, window: 20ms, on-busy: throw"),
  FAIR("ticket", "key: 'args[0][0]', type: fair"),
  READ("page", "key: 'args[0][0]', type: read"),
  WRITE("page", "key: 'args[0][0]', type: write"),
  SEMAPHORE("pool", "key: 'args[0][0]', type: semaphore, permits: 2");

  static final List<Kind> ON_EVERY_STORE = List.of(EXCLUSIVE, FIXED, EACH, DEDUPE, ONCE);

  final String lock;
  private final String fields;

  Kind(String lock, String fields) {
    this.lock = lock;
    this.fields = fields;
  }

  String rule() {
    return "  - {method: '%s#%s', name: %s, %s}%n"
        .formatted(Guarded.class.getName(), name().toLowerCase(Locale.ROOT), lock, fields);
  }

  /** Whether a call of this kind may begin while these others are inside. */
  boolean mayJoin(List<Kind> inside) {
    return switch (this) {
      case READ -> !inside.contains(WRITE);
      case SEMAPHORE -> inside.size() < 2;
      default -> inside.isEmpty();
    };
  }
}
