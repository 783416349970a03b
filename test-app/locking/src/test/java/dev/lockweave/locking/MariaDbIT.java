package dev.lockweave.locking;

import dev.lockweave.harness.MariaDbServer;

class MariaDbIT extends DatabaseContract {
  MariaDbIT() {
    super(MariaDbServer.start());
  }
}
