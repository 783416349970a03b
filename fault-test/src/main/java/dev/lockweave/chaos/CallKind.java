package dev.lockweave.chaos;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A method of the workers, the rule that selects it, and which calls it may share a key with. */
enum CallKind {
  EXCLUSIVE("account", "key: 'args[0][0]'"),
  FIXED("account", "key: 'args[0][0]', lease: " + CallKind.FIXED_LEASE_MILLIS + "ms"),
  EACH("account", "each: 'args[0]'"),
  DEDUPE("order", "key: 'args[0][0]', type: dedupe", Duration.ofMillis(20)),
  /** Its window outlasts a restart of the store, and the pause in grants that follows. */
  ONCE("job", "key: 'args[0][0]', type: once, on-busy: throw", Duration.ofSeconds(7)),
  FAIR("ticket", "key: 'args[0][0]', type: fair"),
  READ("page", "key: 'args[0][0]', type: read"),
  WRITE("page", "key: 'args[0][0]', type: write"),
  SEMAPHORE("pool", "key: 'args[0][0]', type: semaphore, permits: 2"),
  /** It is called inside a transaction, which its caller commits afterwards. */
  DEPOSIT("balance", "key: 'args[0][0]'");

  static final long FIXED_LEASE_MILLIS = 1000;
  static final List<CallKind> ON_EVERY_STORE = List.of(EXCLUSIVE, FIXED, EACH, DEDUPE, ONCE);
  static final List<CallKind> ON_REDIS =
      List.of(EXCLUSIVE, FIXED, EACH, DEDUPE, ONCE, FAIR, READ, WRITE, SEMAPHORE);

  final String lockName;
  final Duration window;
  private final String fields;

  CallKind(String lockName, String fields) {
    this(lockName, fields, Duration.ZERO);
  }

  CallKind(String lockName, String fields, Duration window) {
    this.lockName = lockName;
    this.window = window;
    this.fields = window.isZero() ? fields : fields + ", window: " + window.toMillis() + "ms";
  }

  String rule() {
    return "  - {method: '%s#%s', name: %s, %s}%n"
        .formatted(
            AgentLockClient.class.getName(), name().toLowerCase(Locale.ROOT), lockName, fields);
  }

  /** Whether a call of this kind may begin while these others are running. */
  boolean mayJoin(List<CallKind> running) {
    return switch (this) {
      case READ -> !running.contains(WRITE);
      case SEMAPHORE -> running.size() < 2;
      default -> running.isEmpty();
    };
  }
}
