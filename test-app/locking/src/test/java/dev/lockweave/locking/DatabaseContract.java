package dev.lockweave.locking;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.app.LateLoggingApp;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.DatabaseServer;
import dev.lockweave.harness.Jvm;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("all")
abstract class DatabaseContract extends BasicStoreContract {
  @AutoClose private final DatabaseServer database;

  DatabaseContract(DatabaseServer database) {
    this.database = database;
  }

  @Override
  String store() {
    return database.store();
  }

  @Test
  void theClassPathsDriverIsUsedWithoutStartingItOrTheJvmsLogging() {
    String rules =
        """
        store: {url: '%s', username: %s, password: %s, timeout: 30s}
        log: {level: warn}
        rules: [{method: com.acme.app.LateLoggingApp#locked}]
        """
            .formatted(database.url(), DatabaseServer.USER, DatabaseServer.PASSWORD);

    Child app = Jvm.main(LateLoggingApp.class).classPath(database.driver()).rules(rules).run();

    assertThat(app.awaitSuccess().stdout()).containsExactly("own log manager", "1 driver");
    assertThat(app.stderr()).isEmpty();
  }
}
