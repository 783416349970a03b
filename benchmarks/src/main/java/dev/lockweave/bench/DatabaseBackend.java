package dev.lockweave.bench;

import dev.lockweave.harness.DatabaseServer;

/** A database on loopback, which flushes every commit to disk. */
record DatabaseBackend(DatabaseServer database) implements Backend {
  DatabaseBackend {
    JdbcPeerLocks.tables(database.url()).forEach(database::sql);
  }

  @Override
  public String store() {
    return database.store().replace("}", ", timeout: 1m}");
  }

  @Override
  public String url() {
    return database.url();
  }

  @Override
  public long cpuNanos() {
    return database.cpu().toNanos();
  }

  @Override
  public void clear() {
    database.sql("DELETE FROM lockweave_locks");
  }

  @Override
  public void close() {
    database.close();
  }
}
