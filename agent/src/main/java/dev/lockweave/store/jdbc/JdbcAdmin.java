package dev.lockweave.store.jdbc;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoredLock;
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
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The operator's view of the table, on a connection that no lock waits for. */
final class JdbcAdmin implements StoreAdmin {
  private final ConnectionWorker worker;
  private final CompletableFuture<Void> warmedUp;

  JdbcAdmin(ConnectionWorker worker, CompletableFuture<Void> warmedUp) {
    this.worker = worker;
    this.warmedUp = warmedUp;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes, Predicate<String> keyFilter) {
    List<StoredLock> locks = new ArrayList<>();
    forEachLive(
        RowId.LOCK,
        row -> {
          if (keyPrefixes.stream().anyMatch(row.key::startsWith) && keyFilter.test(row.key)) {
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

  @Override
  public List<String> describe() {
    return await(LockTable::describe);
  }

  private void forEachLive(char kind, Consumer<LockRow> action) {
    List<LockRow> page = await(table -> table.liveRows(kind, String.valueOf(kind)));
    while (true) {
      page.stream().filter(LockRow::isHeld).forEach(action);
      if (page.size() < LockTable.PAGE_SIZE) {
        return;
      }
      String last = page.get(page.size() - 1).id;
      page = await(table -> table.liveRows(kind, last));
    }
  }

  private void edit(RowId row, Consumer<LockRow> action) {
    await(table -> table.edit(Collections.singletonList(new RowEdit(row, action))));
  }

  private <T> T await(ConnectionWorker.TableWork<T> work) {
    warmedUp.join();
    return worker.submit(work, done -> {}).resultWithinTimeout();
  }
}
