package dev.lockweave.store.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * The queue of nodes that wait for a key, which is kept in its row. Waiters poll, so without a
 * queue the node that frees a hot key would always take it again first. The first in the queue may
 * take a freed row at once and each other a turn later, so a waiter that has died costs one turn.
 */
final class NodeWaitQueue {
  static final long TURN_MILLIS = 150;

  private static final int MAX_NODES = 32;

  private final String node = UUID.randomUUID().toString().substring(24);

  /** How long until this node may take a row that nobody holds. */
  long millisUntilTurn(LockRow row) {
    List<String> queue = parse(row);
    long wait = TURN_MILLIS * (queue.contains(node) ? queue.indexOf(node) : queue.size());
    return Math.max(0, wait - Math.max(0, row.now - row.expiresAt));
  }

  void join(LockRow row) {
    List<String> queue = parse(row);
    if (!queue.contains(node) && queue.size() < MAX_NODES) {
      queue.add(node);
      store(queue, row);
    }
  }

  void leave(LockRow row) {
    List<String> queue = parse(row);
    if (queue.remove(node)) {
      store(queue, row);
    }
  }

  /** For when this node takes the row. The nodes before it have let their turns pass. */
  void removeThroughThisNode(LockRow row) {
    List<String> queue = parse(row);
    int served = queue.contains(node) ? queue.indexOf(node) + 1 : queue.size();
    store(queue.subList(served, queue.size()), row);
  }

  private static List<String> parse(LockRow row) {
    return row.waiters.isEmpty()
        ? new ArrayList<>()
        : new ArrayList<>(Arrays.asList(row.waiters.split(" ", -1)));
  }

  private static void store(List<String> queue, LockRow row) {
    row.waiters = String.join(" ", queue);
    row.changed = true;
  }
}
