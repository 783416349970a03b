package dev.lockweave.cli.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.grack.nanojson.JsonObject;
import dev.lockweave.host.Log;
import dev.lockweave.monitoring.fleet.LockListing;
import dev.lockweave.store.StoreException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the store in the background, only while a page is open and once for all pages. A request is
 * answered from the last read, so a slow store delays neither the page nor a search.
 */
final class BackgroundStoreReader {
  private static final long MIN_PAUSE_NANOS = SECONDS.toNanos(1);
  private static final long MAX_WAIT_MILLIS = 300;

  /** A read walks all of a Redis's keys, which must take a small share of that server's time. */
  private static final int PAUSE_PER_READ_TIME = 10;

  private final Supplier<LockListing> source;
  private final Executor threads;
  private CountDownLatch currentRead = new CountDownLatch(0);
  private @Nullable ConsoleState state;
  private @Nullable String failure;
  private boolean readWanted;
  private long lastReadNanos;
  private long pauseNanos = MIN_PAUSE_NANOS;
  private long lastReadEnd = System.nanoTime() - MIN_PAUSE_NANOS;

  BackgroundStoreReader(Supplier<LockListing> source, Executor threads) {
    this.source = source;
    this.threads = threads;
  }

  /**
   * The state for the page, with the reason if the last read failed.
   *
   * @param urgent whether to read again at once, since the user looks for a lock that may be new
   */
  JsonObject json(String search, int limit, boolean urgent) throws InterruptedException {
    boolean finished = readIfDue(urgent).await(MAX_WAIT_MILLIS, MILLISECONDS);
    synchronized (this) {
      JsonObject json = state == null ? new JsonObject() : state.json(search, limit);
      json.put("reading", !finished || readWanted);
      json.put("outage", failure);
      return json;
    }
  }

  private synchronized CountDownLatch readIfDue(boolean urgent) {
    // A read that is under way may have missed the lock, so the wish stands until the next starts.
    readWanted |= urgent;
    if (currentRead.getCount() == 0
        && (readWanted || System.nanoTime() - lastReadEnd >= pauseNanos)) {
      readWanted = false;
      CountDownLatch read = new CountDownLatch(1);
      threads.execute(() -> read(read));
      currentRead = read;
    }
    return currentRead;
  }

  private void read(CountDownLatch done) {
    long start = System.nanoTime();
    try {
      succeeded(new ConsoleState(source.get(), start), System.nanoTime() - start);
    } catch (StoreException outage) {
      failed(String.valueOf(outage.getMessage()));
    } catch (RuntimeException | Error bug) {
      failed(Log.scrub(bug.toString()));
    } finally {
      done.countDown();
    }
  }

  private synchronized void succeeded(ConsoleState read, long nanos) {
    state = read;
    failure = null;
    // One slow read alone may be a warm-up or a hiccup, so it takes two to lengthen the pause.
    pauseNanos = Math.max(MIN_PAUSE_NANOS, PAUSE_PER_READ_TIME * Math.min(nanos, lastReadNanos));
    lastReadNanos = nanos;
    lastReadEnd = System.nanoTime();
  }

  private synchronized void failed(String reason) {
    failure = reason;
    pauseNanos = MIN_PAUSE_NANOS;
    lastReadEnd = System.nanoTime();
  }
}
