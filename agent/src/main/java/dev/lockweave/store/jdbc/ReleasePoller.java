package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Polls the keys that this node waits for, all in one read: often while they change hands, and less
 * often the longer nothing happens. It runs on the dispatcher's thread.
 */
final class ReleasePoller {
  private static final long MIN_PAUSE_NANOS = MILLISECONDS.toNanos(2);
  private static final long MAX_PAUSE_NANOS = MILLISECONDS.toNanos(NodeWaitQueue.TURN_MILLIS / 3);

  /** The key that was polled longest ago comes first. */
  private final Map<String, PolledKey> keys = new LinkedHashMap<>();

  private final NodeWaitQueue nodeQueue;
  private long lastChange;
  private long lastPoll;

  ReleasePoller(NodeWaitQueue nodeQueue) {
    this.nodeQueue = nodeQueue;
  }

  void add(String key, Runnable wake) {
    keys.computeIfAbsent(key, PolledKey::new).wakeUps.add(wake);
    lastChange = System.nanoTime();
    lastPoll = lastChange - MAX_PAUSE_NANOS;
    wake.run();
  }

  /** The key stays for one more poll, which gives up its place in the queue. */
  void remove(String key, Runnable wake) {
    PolledKey watched = keys.get(key);
    if (watched != null) {
      watched.wakeUps.remove(wake);
    }
  }

  boolean hasKeys() {
    return !keys.isEmpty();
  }

  long nanosUntilDue(long now) {
    long pause = Math.min(Math.max((lastPoll - lastChange) / 4, MIN_PAUSE_NANOS), MAX_PAUSE_NANOS);
    return keys.isEmpty() ? Long.MAX_VALUE : lastPoll + pause - now;
  }

  /** Adds a poll to the batch, leaving out the keys that the batch already has. */
  void addPoll(JdbcBatch batch, Set<String> keysInBatch) {
    lastPoll = System.nanoTime();
    List<PolledKey> due = new ArrayList<>();
    keys.values().stream()
        .filter(k -> !keysInBatch.contains(k.key))
        .limit(LockTable.PAGE_SIZE)
        .forEach(due::add);
    for (PolledKey key : due) {
      keys.remove(key.key);
      if (key.wakeUps.isEmpty()) {
        batch.add(new RowEdit(key.row, nodeQueue::leave), () -> {});
      } else {
        keys.put(key.key, key);
        batch.add(new RowEdit(key.row, key::inspect), key::wakeIfFree);
      }
    }
  }

  private final class PolledKey {
    final String key;
    final RowId row;
    final List<Runnable> wakeUps = new ArrayList<>();
    private String owner = "";
    private boolean ownerChanged;
    private boolean ourTurn;

    PolledKey(String key) {
      this.key = key;
      row = new RowId(RowId.LOCK, key);
    }

    void inspect(LockRow found) {
      ownerChanged = !found.owner.equals(owner);
      owner = found.owner;
      ourTurn = !found.isHeld() && nodeQueue.millisUntilTurn(found) == 0;
      if (!ourTurn) {
        nodeQueue.join(found);
      }
    }

    void wakeIfFree() {
      if (ownerChanged) {
        lastChange = System.nanoTime();
      }
      if (ourTurn) {
        new ArrayList<>(wakeUps).forEach(Runnable::run);
      }
    }
  }
}
