package dev.lockweave.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;

/** One line on standard error that is rewritten as work goes on, and only on a terminal. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 50;

  private final PrintWriter err;
  private final boolean shown;

  private Progress(PrintWriter err, boolean shown) {
    this.err = err;
    this.shown = shown;
  }

  static Progress onTerminal(PrintWriter err) {
    Progress progress = new Progress(err, standardErrorIsTerminal());
    progress.show("Opening the application");
    return progress;
  }

  /** The JDK can tell only whether standard output is one, and a draft usually goes to a file. */
  private static boolean standardErrorIsTerminal() {
    try {
      return Files.readSymbolicLink(Paths.get("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }

  /** A step to run, from any thread, after each of {@code total} classes. */
  Runnable counting(int total) {
    AtomicInteger done = new AtomicInteger();
    int stride = Math.max(1, total / 100);
    return () -> {
      int count = done.incrementAndGet();
      if (count % stride == 0) {
        show("Read " + count + " of " + total + " classes");
      }
    };
  }

  @Override
  public void close() {
    show("");
  }

  private void show(String text) {
    if (shown) {
      err.print(String.format("%-" + WIDTH + "s\r", text));
      err.flush();
    }
  }
}
