package dev.lockweave.locking;

import dev.lockweave.harness.PostgresServer;

class PostgresIT extends DatabaseContract {
  PostgresIT() {
    super(PostgresServer.start());
  }
}
