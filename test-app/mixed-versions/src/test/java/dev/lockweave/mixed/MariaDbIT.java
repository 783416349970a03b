package dev.lockweave.mixed;

import dev.lockweave.harness.MariaDbServer;
import org.junit.jupiter.api.AutoClose;

class MariaDbIT extends CommonTypesContract {
  @AutoClose private final MariaDbServer database = MariaDbServer.start();

  @Override
  String store() {
    return database.store().replaceFirst("}$", ", " + LONG_TIMEOUT + "}");
  }
}
