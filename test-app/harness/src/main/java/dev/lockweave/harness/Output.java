package dev.lockweave.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One output stream of a child, drained as it is written so that the child never blocks. */
final class Output {
  private static final int TAIL_LINES = 60;

  private final List<String> lines = new ArrayList<>();
  private int read;
  private boolean ended;
  private boolean paused;

  Output(InputStream stream) {
    var drain = new Thread(() -> drain(stream), "child-output");
    drain.setDaemon(true);
    drain.start();
  }

  /** The next unread line that matches; empty if the stream ends or time runs out first. */
  synchronized Optional<String> next(Predicate<String> wanted, Duration patience)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      while (read < lines.size()) {
        String line = lines.get(read++);
        if (wanted.test(line)) {
          return Optional.of(line);
        }
      }
      long left = deadline - System.nanoTime();
      if (ended || left <= 0) {
        return Optional.empty();
      }
      NANOSECONDS.timedWait(this, left);
    }
  }

  synchronized boolean awaitEnd(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (!ended && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return ended;
  }

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  synchronized String tail() {
    return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
  }

  /** While paused, the pipe fills up, and then the child blocks when it writes. */
  synchronized void pause(boolean paused) {
    this.paused = paused;
    notifyAll();
  }

  private void drain(InputStream stream) {
    try (var reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        add(line);
        awaitUnpaused();
      }
    } catch (IOException | InterruptedException e) {
      add("(the rest is lost: " + e + ")");
    } finally {
      end();
    }
  }

  private synchronized void awaitUnpaused() throws InterruptedException {
    while (paused) {
      wait();
    }
  }

  private synchronized void add(String line) {
    lines.add(line);
    notifyAll();
  }

  private synchronized void end() {
    ended = true;
    notifyAll();
  }
}
