package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The keys that this node waits for. One read polls them all: often while they change hands, and
 * less often the longer nothing happens. It lives on the dispatcher's thread.
 */
final class Waiters {
  private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(Turns.TURN_MILLIS / 3);

  /** The key that was polled longest ago comes first. */
  private final Map<String, Key> keys = new LinkedHashMap<>();

  private final Turns turns;
  private long lastNews;
  private long lastPoll;

  Waiters(Turns turns) {
    this.turns = turns;
  }

  void add(String key, Runnable wake) {
    keys.computeIfAbsent(key, Key::new).wakes.add(wake);
    lastNews = System.nanoTime();
    lastPoll = lastNews - LONGEST_PAUSE;
    wake.run();
  }

  /** The key stays for one more poll, which gives up its place in the queue. */
  void remove(String key, Runnable wake) {
    Key watched = keys.get(key);
    if (watched != null) {
      watched.wakes.remove(wake);
    }
  }

  long nanosToPoll(long now) {
    long pause = Math.min(Math.max((lastPoll - lastNews) / 4, SHORTEST_PAUSE), LONGEST_PAUSE);
    return keys.isEmpty() ? Long.MAX_VALUE : lastPoll + pause - now;
  }

  /** Adds a poll to the batch, but not of the keys that are being asked for anyway. */
  void poll(JdbcBatch batch, Set<String> asked) {
    lastPoll = System.nanoTime();
    List<Key> due = new ArrayList<>();
    keys.values().stream().filter(k -> !asked.contains(k.key)).limit(Table.PAGE).forEach(due::add);
    for (Key key : due) {
      keys.remove(key.key);
      if (key.wakes.isEmpty()) {
        batch.add(new Edit(key.row, turns::leave), () -> {});
      } else {
        keys.put(key.key, key);
        batch.add(new Edit(key.row, key::look), key::report);
      }
    }
  }

  private final class Key {
    final String key;
    final RowId row;
    final List<Runnable> wakes = new ArrayList<>();
    private String owner = "";
    private boolean news;
    private boolean ourTurn;

    Key(String key) {
      this.key = key;
      row = new RowId(RowId.LOCK, key);
    }

    void look(Row found) {
      news = !found.owner.equals(owner);
      owner = found.owner;
      ourTurn = !found.isHeld() && turns.millisToTurn(found) == 0;
      if (!ourTurn) {
        turns.join(found);
      }
    }

    void report() {
      if (news) {
        lastNews = System.nanoTime();
      }
      if (ourTurn) {
        new ArrayList<>(wakes).forEach(Runnable::run);
      }
    }
  }
}
