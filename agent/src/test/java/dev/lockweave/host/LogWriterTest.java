package dev.lockweave.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LogWriterTest {
  private final List<String> written = new CopyOnWriteArrayList<>();
  private final AtomicLong dropped = new AtomicLong();
  private LogWriter writer;

  @AfterEach
  void close() {
    writer.close();
  }

  @Test
  void whileTheStreamIsBlockedEntriesAreQueuedOrCountedAndTheCountIsLogged() {
    var unblocked = new CompletableFuture<Void>();
    start(entry -> false, entry -> unblocked.join());

    IntStream.range(0, 3000).forEach(i -> log(i + " " + "x".repeat(1000)));
    int lost = (int) dropped.get();
    unblocked.complete(null);

    assertThat(lost).isBetween(1, 2999);
    awaitLines(3000 - lost + 1);
    assertThat(written.get(3000 - lost - 1)).startsWith(3000 - lost - 1 + " x");
    assertThat(written).last().asString().startsWith(lost + " log line(s) were dropped");
  }

  @Test
  void closingWritesWhatIsQueued() {
    start(entry -> false, entry -> {});

    IntStream.range(0, 500).forEach(i -> log("line " + i));
    writer.close();

    assertThat(written).hasSize(500);
  }

  @Test
  void anEntryThatMetAFullHeapIsWrittenLater() {
    var full = new AtomicBoolean(true);
    start(
        entry -> false,
        entry -> {
          if (full.getAndSet(false)) {
            throw new OutOfMemoryError();
          }
        });

    log("kept");

    awaitLines(1);
    assertThat(written).containsExactly("kept");
  }

  @Test
  void anEntryThatTheStreamRefusesIsCounted() {
    start(
        entry -> false,
        entry -> {
          throw new UncheckedIOException(new IOException("No space left on device"));
        });

    log("refused");
    writer.close();

    assertThat(dropped).hasValue(1);
  }

  @Test
  void whatTheApplicationsLoggingCausesIsNotPassedBackToIt() {
    List<String> offered = new CopyOnWriteArrayList<>();
    start(
        entry -> {
          log("caused by " + entry.text());
          return offered.add(entry.text());
        },
        entry -> {});

    log("first");

    awaitLines(1);
    assertThat(written).containsExactly("caused by first");
    assertThat(offered).containsExactly("first");
  }

  private void start(Predicate<LogEntry> application, Consumer<LogEntry> beforeWriting) {
    writer = new LogWriter(application, beforeWriting.andThen(e -> written.add(e.text())), dropped);
    writer.start();
  }

  private void log(String message) {
    writer.add(new LogEntry(Log.Level.WARN, message));
  }

  private void awaitLines(int count) {
    await().atMost(Child.PATIENCE).until(() -> written.size() >= count);
  }
}
