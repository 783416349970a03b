package dev.lockweave.bench;

import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.FaultProxy;
import java.util.Optional;

/** A database on loopback, which flushes every commit to disk. */
record DatabaseBackend(DatabaseServer database, Optional<FaultProxy> proxy) implements Backend {
  static Backend near(DatabaseServer database) {
    return new DatabaseBackend(database, Optional.empty());
  }

  static Backend distant(DatabaseServer database) {
    return new DatabaseBackend(database, Optional.of(Backend.distantLink(database.port())));
  }

  DatabaseBackend {
    JdbcPeerLocks.tables(database.url()).forEach(database::sql);
  }

  @Override
  public String store() {
    return database.store().replace(database.url(), url()).replace("}", ", timeout: 1m}");
  }

  @Override
  public String url() {
    return database.url(proxy.map(FaultProxy::port).orElse(database.port()));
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
    proxy.ifPresent(FaultProxy::close);
    database.close();
  }
}
