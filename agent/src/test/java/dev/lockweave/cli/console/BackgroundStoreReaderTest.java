package dev.lockweave.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.local.LocalStore;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BackgroundStoreReaderTest {
  @AutoClose private final LocalStore store = new LocalStore();
  private final Queue<Runnable> reads = new ArrayDeque<>();
  private final BackgroundStoreReader reader = new BackgroundStoreReader(this::list, reads::add);
  private boolean storeIsDown;

  @Test
  void aSearchDuringAReadGetsAnotherReadRightAfterIt() throws InterruptedException {
    reader.json("", 20, false);
    assertThat(reader.json("new key", 20, true)).containsEntry("reading", true);
    assertThat(reads).hasSize(1);

    reads.remove().run();

    assertThat(reader.json("new key", 20, false))
        .containsEntry("reading", true)
        .containsKey("locks");
    assertThat(reads).hasSize(1);
  }

  @Test
  void aFailedReadKeepsTheLastStateAndAddsTheCause() throws InterruptedException {
    reader.json("", 20, false);
    reads.remove().run();
    storeIsDown = true;
    reader.json("", 20, true);

    reads.remove().run();

    assertThat(reader.json("", 20, false))
        .containsEntry("outage", "no answer")
        .containsKey("locks");
  }

  private LockListing list() {
    if (storeIsDown) {
      throw new StoreException("no answer");
    }
    return new LockListing(store.admin(), RulesFile.parse("store: local\nrules: []"));
  }
}
