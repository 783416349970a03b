package dev.lockweave.desk;

import dev.lockweave.harness.MariaDbServer;

class MariaDbIT extends DatabaseContract {
  MariaDbIT() {
    super(MariaDbServer.start());
  }
}
