package dev.lockweave.mixed;

import dev.lockweave.harness.PostgresServer;
import org.junit.jupiter.api.AutoClose;

class PostgresIT extends CommonTypesContract {
  @AutoClose private final PostgresServer database = PostgresServer.start();

  @Override
  String store() {
    return database.store().replaceFirst("}$", ", " + LONG_TIMEOUT + "}");
  }
}
