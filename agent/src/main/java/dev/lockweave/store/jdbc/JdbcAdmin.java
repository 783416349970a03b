package dev.lockweave.store.jdbc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoredLock;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** The operator's view of the table, on a connection that no lock waits for. */
final class JdbcAdmin implements StoreAdmin {
  private final Session session;
  private final CompletableFuture<Void> warmedUp;

  JdbcAdmin(Session session, CompletableFuture<Void> warmedUp) {
    this.session = session;
    this.warmedUp = warmedUp;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes) {
    List<StoredLock> locks = new ArrayList<>();
    forEachLive(
        RowId.LOCK,
        row -> {
          if (keyPrefixes.stream().anyMatch(row.key::startsWith)) {
            locks.add(new StoredLock(row.key, row.holder, row.expiresAt - row.now, row.running));
          }
        });
    locks.sort(Comparator.comparing(lock -> lock.key));
    return locks;
  }

  @Override
  public boolean evict(StoredLock lock) {
    List<String> owners = new ArrayList<>();
    boolean[] evicted = {false};
    edit(
        new RowId(RowId.LOCK, lock.key),
        row -> {
          if (row.isHeld() && row.holder.equals(lock.holder)) {
            owners.add(row.owner);
            row.evicted = row.owner;
            row.free();
          }
          evicted[0] = owners.contains(row.evicted);
        });
    if (evicted[0]) {
      edit(
          RowId.EVICTIONS,
          row -> {
            row.holder = UUID.randomUUID().toString();
            row.changed = true;
          });
    }
    return evicted[0];
  }

  @Override
  public void announce(String fleet, String node, String status, Duration ttl) {
    edit(
        new RowId(RowId.NODE, fleet + ':' + node),
        row -> {
          row.grant(node, 0);
          row.holder = status;
          row.keepFor(ttl.toMillis());
        });
  }

  @Override
  public Map<String, String> nodes(String fleet) {
    Map<String, String> nodes = new TreeMap<>();
    forEachLive(
        RowId.NODE,
        row -> {
          if (row.key.equals(fleet + ':' + row.owner)) {
            nodes.put(row.owner, row.holder);
          }
        });
    return nodes;
  }

  private void forEachLive(char kind, Consumer<Row> action) {
    List<Row> page = await(table -> table.live(kind, String.valueOf(kind)));
    while (true) {
      page.stream().filter(Row::isHeld).forEach(action);
      if (page.size() < Table.PAGE) {
        return;
      }
      String last = page.get(page.size() - 1).id;
      page = await(table -> table.live(kind, last));
    }
  }

  private void edit(RowId row, Consumer<Row> action) {
    await(table -> table.edit(Collections.singletonList(new Edit(row, action))));
  }

  private <T> T await(Session.Work<T> work) {
    Database database = session.database;
    try {
      warmedUp.get();
      CompletableFuture<T> result = session.run(work);
      try {
        return result.get(database.timeout.toNanos(), NANOSECONDS);
      } finally {
        // Work that has yet to start must not take effect after its caller was told otherwise.
        result.cancel(false);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("Interrupted while waiting for the database");
    } catch (ExecutionException e) {
      throw new StoreException(database.unavailable(e.getCause() == null ? e : e.getCause()));
    } catch (TimeoutException e) {
      throw new StoreException(
          database.name + " did not answer within " + Printable.duration(database.timeout));
    }
  }
}
