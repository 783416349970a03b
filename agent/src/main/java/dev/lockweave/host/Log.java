package dev.lockweave.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The agent's log. Logging never throws, and while the agent is on it never blocks. It starts no
 * logging framework, because that would change how the application logs. It writes to the process's
 * standard error rather than {@code System.err}, which servers redirect into their own code.
 */
public final class Log {
  /** How much is logged. */
  public enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** Where the log goes. */
  public enum Destination {
    STDERR,
    APPLICATION
  }

  /** A password of this length is masked even inside a longer word. */
  private static final int LONG_SECRET = 8;

  /** The longest first, since one password can contain another. */
  private static final Set<String> SECRETS =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private static final StackTraceElement[] NO_STACK = {};
  private static final AtomicLong DROPPED = new AtomicLong();
  private static final Consumer<LogEntry> STANDARD_ERROR =
      writingTo(new FileOutputStream(FileDescriptor.err));

  private static volatile Level threshold = Level.INFO;
  private static volatile Consumer<LogEntry> sink = STANDARD_ERROR;

  private Log() {}

  public static void level(Level level) {
    threshold = level;
  }

  /**
   * Writes on a background thread until the result is closed.
   *
   * @param file a file to append to, or null for standard error
   * @param application if not null, the application's logging gets the entries once it has started
   */
  public static Closeable inBackground(@Nullable Path file, @Nullable Instrumentation application)
      throws IOException {
    OutputStream out = file == null ? null : new FileOutputStream(file.toFile(), true);
    Predicate<LogEntry> offer =
        application == null ? entry -> false : new ApplicationLog(application)::offer;
    LogWriter writer = new LogWriter(offer, out == null ? STANDARD_ERROR : writingTo(out), DROPPED);
    writer.start();
    sink = writer::add;
    return () -> {
      toStandardError();
      writer.close();
      if (out != null) {
        out.close();
      }
    };
  }

  /** Writes on the thread that logs, as commands do. */
  public static void toStandardError() {
    sink = STANDARD_ERROR;
  }

  /** Passes each line to {@code lines} on the thread that logs it. For tests. */
  public static void to(Consumer<String> lines) {
    sink = entry -> lines.accept(entry.line());
  }

  /** How many lines were never written: the log was blocked or broken, or memory was full. */
  public static long droppedLines() {
    return DROPPED.get();
  }

  /** Keeps a password out of everything that is logged or passed through {@link #scrub}. */
  public static void conceal(String secret) {
    if (!secret.isEmpty()) {
      SECRETS.add(secret);
    }
  }

  /** Masks every concealed password in text from a library, which may quote its settings. */
  public static String scrub(String text) {
    String scrubbed = text;
    for (String secret : SECRETS) {
      // Masking a short one inside other words would garble them, and so give the password away.
      scrubbed =
          secret.length() >= LONG_SECRET
              ? scrubbed.replace(secret, "***")
              : scrubbed.replaceAll(
                  "(?<![\\p{L}\\d])" + Pattern.quote(secret) + "(?![\\p{L}\\d])", "***");
    }
    return scrubbed;
  }

  public static void debug(String message) {
    write(Level.DEBUG, message, NO_STACK);
  }

  public static void info(String message) {
    write(Level.INFO, message, NO_STACK);
  }

  public static void warn(String message) {
    write(Level.WARN, message, NO_STACK);
  }

  public static void warn(String message, StackTraceElement[] stack) {
    write(Level.WARN, message, stack);
  }

  public static void error(String message) {
    write(Level.ERROR, message, NO_STACK);
  }

  /** For a fault in the agent itself, where a bug report needs the stack. */
  public static void error(String message, Throwable bug) {
    try {
      write(Level.ERROR, message + ": " + bug, bug.getStackTrace());
    } catch (Throwable noMemory) {
      DROPPED.incrementAndGet();
    }
  }

  private static void write(Level level, String message, StackTraceElement[] stack) {
    try {
      if (level.compareTo(threshold) >= 0) {
        sink.accept(new LogEntry(level, message, stack));
      }
    } catch (Throwable noMemory) {
      DROPPED.incrementAndGet();
    }
  }

  private static Consumer<LogEntry> writingTo(OutputStream out) {
    return entry -> {
      try {
        out.write((entry.line() + System.lineSeparator()).getBytes(UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
