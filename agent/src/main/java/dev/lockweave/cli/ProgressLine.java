package dev.lockweave.cli;

import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One line on standard error that is rewritten as work goes on, and only on a terminal. */
final class ProgressLine implements AutoCloseable {
  private static final int WIDTH = 50;

  private final PrintWriter err;
  private final boolean shown;

  private ProgressLine(PrintWriter err, boolean shown) {
    this.err = err;
    this.shown = shown;
  }

  static ProgressLine onTerminal(PrintWriter err) {
    ProgressLine progress = new ProgressLine(err, standardErrorIsTerminal());
    progress.show("Opening the application");
    return progress;
  }

  /** The JDK only tells whether standard output is a terminal, and that is usually redirected. */
  private static boolean standardErrorIsTerminal() {
    try {
      return Files.readSymbolicLink(Paths.get("/proc/self/fd/2"))
          .toString()
          .matches("/dev/(pts|tty).*");
    } catch (IOException notLinux) {
      return isTerminal(System.console());
    }
  }

  /** Java 22 to 24 have a console even where output is redirected, and a method to tell. */
  private static boolean isTerminal(@Nullable Console console) {
    try {
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException before22) {
      return true;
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
