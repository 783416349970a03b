package dev.lockweave.store.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * This node's place among those that wait for a row. Waiters poll, so without a queue the node that
 * frees a hot key would always take it again first. The first in the queue may take a freed row at
 * once and each other a turn later, so a waiter that has died costs one turn.
 */
final class Turns {
  static final long TURN_MILLIS = 150;

  private static final int LONGEST_QUEUE = 32;

  private final String node;

  Turns(String node) {
    this.node = node;
  }

  /** How long until this node may take a row that nobody holds. */
  long millisToTurn(Row row) {
    List<String> queue = queue(row);
    long wait = TURN_MILLIS * (queue.contains(node) ? queue.indexOf(node) : queue.size());
    return Math.max(0, wait - Math.max(0, row.now - row.expiresAt));
  }

  void join(Row row) {
    List<String> queue = queue(row);
    if (!queue.contains(node) && queue.size() < LONGEST_QUEUE) {
      queue.add(node);
      keep(queue, row);
    }
  }

  void leave(Row row) {
    List<String> queue = queue(row);
    if (queue.remove(node)) {
      keep(queue, row);
    }
  }

  /** Drops this node from the queue, with those before it, who let their turns pass. */
  void take(Row row) {
    List<String> queue = queue(row);
    int served = queue.contains(node) ? queue.indexOf(node) + 1 : queue.size();
    keep(queue.subList(served, queue.size()), row);
  }

  private static List<String> queue(Row row) {
    return row.waiters.isEmpty()
        ? new ArrayList<>()
        : new ArrayList<>(Arrays.asList(row.waiters.split(" ", -1)));
  }

  private static void keep(List<String> queue, Row row) {
    row.waiters = String.join(" ", queue);
    row.changed = true;
  }
}
