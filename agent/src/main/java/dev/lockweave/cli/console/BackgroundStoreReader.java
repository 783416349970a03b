package dev.lockweave.cli.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.grack.nanojson.JsonObject;
import dev.lockweave.host.Log;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the store in the background, only while a page is open and once for all pages. A request is
 * answered from the last full read, so a slow store does not delay the page. That read may be old,
 * so a new search also reads the keys that match it.
 */
final class BackgroundStoreReader {
  private static final long MIN_PAUSE_NANOS = SECONDS.toNanos(1);
  private static final long MAX_WAIT_MILLIS = 300;

  /** A read walks all of a Redis's keys, which must take a small share of that server's time. */
  private static final int PAUSE_PER_READ_TIME = 10;

  /** Lists the locks whose keys pass a filter. */
  private final Function<Predicate<String>, LockListing> source;

  private final Executor threads;
  private @Nullable ConsoleState state;
  private @Nullable String failure;

  private CountDownLatch fullRead = new CountDownLatch(0);
  private boolean fullReadWanted;
  private long lastReadNanos;
  private long pauseNanos = MIN_PAUSE_NANOS;
  private long lastReadEnd = System.nanoTime() - MIN_PAUSE_NANOS;

  private CountDownLatch keySearch = new CountDownLatch(0);
  private @Nullable String wantedSearch;

  /** By their text, until a full read that began after them has ended. */
  private final Map<String, KeySearch> searches = new HashMap<>();

  BackgroundStoreReader(Function<Predicate<String>, LockListing> source, Executor threads) {
    this.source = source;
    this.threads = threads;
  }

  /**
   * The state for the page, with the reason if the last full read failed.
   *
   * @param newSearch whether the user has just typed the search, perhaps for a lock that is new
   */
  JsonObject json(String search, int limit, boolean newSearch) throws InterruptedException {
    startReads(search, newSearch).await(MAX_WAIT_MILLIS, MILLISECONDS);
    synchronized (this) {
      JsonObject json =
          state == null ? new JsonObject() : state.json(search, searches.get(search), limit);
      json.put(
          "reading",
          isRunning(fullRead) || fullReadWanted || isRunning(keySearch) || wantedSearch != null);
      json.put("outage", failure);
      return json;
    }
  }

  /** Starts the reads that are due, and returns the one that this request should wait for. */
  private synchronized CountDownLatch startReads(String search, boolean newSearch) {
    // A read that is under way may have missed the lock, so each wish stands until its read starts.
    if (newSearch && !search.isEmpty()) {
      wantedSearch = search;
    }
    String text = wantedSearch;
    if (text != null && !isRunning(keySearch)) {
      wantedSearch = null;
      keySearch = inBackground(() -> searchKeys(text));
    }
    if (!isRunning(fullRead) && (fullReadWanted || System.nanoTime() - lastReadEnd >= pauseNanos)) {
      fullReadWanted = false;
      fullRead = inBackground(this::readEverything);
    }
    return isRunning(keySearch) ? keySearch : fullRead;
  }

  private static boolean isRunning(CountDownLatch read) {
    return read.getCount() > 0;
  }

  private CountDownLatch inBackground(Runnable read) {
    CountDownLatch done = new CountDownLatch(1);
    threads.execute(
        () -> {
          try {
            read.run();
          } catch (StoreException outage) {
            failed(String.valueOf(outage.getMessage()));
          } catch (RuntimeException | Error bug) {
            failed(Log.scrub(bug.toString()));
          } finally {
            done.countDown();
          }
        });
    return done;
  }

  private void searchKeys(String text) {
    KeySearch search = new KeySearch(text, source);
    synchronized (this) {
      searches.put(text, search);
      // The text may be a host's or a thread's name, and then any key can match.
      fullReadWanted = search.locks.isEmpty();
    }
  }

  private void readEverything() {
    long start = System.nanoTime();
    ConsoleState read = new ConsoleState(source.apply(key -> true), start);
    long nanos = System.nanoTime() - start;
    synchronized (this) {
      state = read;
      failure = null;
      searches.values().removeIf(search -> search.startNanos - start < 0);
      // One slow read alone may be a warm-up or a hiccup, so it takes two to lengthen the pause.
      pauseNanos = Math.max(MIN_PAUSE_NANOS, PAUSE_PER_READ_TIME * Math.min(nanos, lastReadNanos));
      lastReadNanos = nanos;
      lastReadEnd = System.nanoTime();
    }
  }

  private synchronized void failed(String reason) {
    failure = reason;
    pauseNanos = MIN_PAUSE_NANOS;
    lastReadEnd = System.nanoTime();
  }
}
