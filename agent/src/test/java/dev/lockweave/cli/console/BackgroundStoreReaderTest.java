package dev.lockweave.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.grack.nanojson.JsonObject;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.local.LocalStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Each test runs the reads itself. A full read may also fall due at any time, as a second passes.
 */
class BackgroundStoreReaderTest {
  @AutoClose private final LocalStore store = new LocalStore();
  private final Deque<Runnable> reads = new ArrayDeque<>();
  private final BackgroundStoreReader reader = new BackgroundStoreReader(this::list, reads::add);
  private final List<Integer> locksInEachRead = new ArrayList<>();
  private Runnable afterTheStoreHasAnswered = () -> {};
  private boolean storeIsDown;

  @Test
  void aSearchReadsOnlyTheKeysThatMatchAndReplacesWhatTheFullReadSaidOfThem() {
    Claim ended = hold("order-1", "exec-1");
    hold("invoice-1", "order-mailer");
    hold("invoice-2", "exec-2");
    readEverything();
    store.release(ended, false).join();
    hold("order-2", "exec-3");

    search("ORDER");

    assertThat(locksInEachRead).containsExactly(3, 1);
    assertThat(keysShown("ORDER"))
        .containsExactlyInAnyOrder("lockweave:order-2", "lockweave:invoice-1");
  }

  @Test
  void aSearchThatMatchesManyKeysReadsOnlySomeAndStillShowsAll() {
    int count = KeySearch.MAX_KEYS + 50;
    IntStream.range(0, count).forEach(i -> hold("order-" + i, "exec"));
    readEverything();

    search("order");

    assertThat(locksInEachRead).containsExactly(count, KeySearch.MAX_KEYS);
    assertThat(keysShown("order")).hasSize(count).doesNotHaveDuplicates();
  }

  @Test
  void aSearchThatMatchesNoKeyReadsEveryLockToFindAThread() {
    readEverything();
    hold("order-1", "mailer");

    search("mailer");

    assertThat(request("mailer", false)).containsEntry("reading", true);
    reads.remove().run();
    assertThat(keysShown("mailer")).containsExactly("lockweave:order-1");
  }

  @Test
  void aFullReadThatBeganBeforeASearchDoesNotHideWhatItFoundButALaterOneReplacesIt() {
    List<Claim> taken = new ArrayList<>();
    afterTheStoreHasAnswered =
        () -> {
          afterTheStoreHasAnswered = () -> {};
          taken.add(hold("order-1", "exec"));
          search("order");
        };
    readEverything();
    assertThat(keysShown("order")).containsExactly("lockweave:order-1");

    store.release(taken.get(0), false).join();
    runQueuedReads();
    search("no such key");
    runQueuedReads();
    request("", false);
    runQueuedReads();

    assertThat(keysShown("order")).isEmpty();
  }

  @Test
  void aSearchThatIsTypedDuringAnotherIsReadRightAfterIt() {
    readEverything();
    hold("order-1", "exec");
    hold("order-2", "exec");
    request("order", true);
    assertThat(request("order-2", true)).containsEntry("reading", true);

    reads.remove().run();
    request("order-2", false);
    runQueuedReads();

    assertThat(locksInEachRead).contains(1);
    assertThat(keysShown("order-2")).containsExactly("lockweave:order-2");
  }

  @Test
  void aFailedReadKeepsTheLastStateAndAddsTheCause() {
    hold("order-1", "exec");
    readEverything();
    storeIsDown = true;

    search("order");

    assertThat(request("", false)).containsEntry("outage", "no answer").containsEntry("held", 1L);
  }

  private void readEverything() {
    request("", false);
    reads.remove().run();
  }

  private void search(String text) {
    request(text, true);
    reads.remove().run();
  }

  private void runQueuedReads() {
    while (!reads.isEmpty()) {
      reads.remove().run();
    }
  }

  private List<String> keysShown(String search) {
    return Stream.of((Object[]) request(search, false).get("locks"))
        .map(lock -> ((JsonObject) lock).getString("key"))
        .toList();
  }

  private JsonObject request(String search, boolean newSearch) {
    return assertDoesNotThrow(() -> reader.json(search, 2000, newSearch));
  }

  private Claim hold(String key, String thread) {
    String holder = String.join("|", "lw1", "node", key, "0", "1", "host", "stock", thread);
    ClaimTerms terms = new ClaimTerms(LockType.EXCLUSIVE, 600_000, true, 1, 0);
    Claim claim = new Claim(terms, "lockweave:" + key, holder, false);
    store.acquire(claim).join();
    return claim;
  }

  private LockListing list(Predicate<String> keyFilter) {
    if (storeIsDown) {
      throw new StoreException("no answer");
    }
    LockListing listing =
        new LockListing(store.admin(), RulesFile.parse("store: local\nrules: []"), keyFilter);
    locksInEachRead.add(listing.locks.size());
    afterTheStoreHasAnswered.run();
    return listing;
  }
}
