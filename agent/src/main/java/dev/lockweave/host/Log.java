package dev.lockweave.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.text.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The agent's log. It uses no logging framework, because touching one before the application has
 * configured it changes how the application logs. It writes to the process's standard error rather
 * than {@code System.err}, which servers redirect into their own, possibly locked, code.
 */
public final class Log {
  /** How much is logged. */
  public enum Level {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** The longest first, since one password can contain another. */
  private static final int UNMISTAKABLE = 8;

  private static final Set<String> SECRETS =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private static final Consumer<String> STANDARD_ERROR =
      lines(new FileOutputStream(FileDescriptor.err));

  private static volatile Level threshold = Level.INFO;
  private static volatile Consumer<String> sink = STANDARD_ERROR;

  private Log() {}

  public static void level(Level level) {
    threshold = level;
  }

  /** Appends to {@code file} from now on, and returns it to be closed when the agent stops. */
  public static java.io.Closeable toFile(Path file) throws IOException {
    FileOutputStream out = new FileOutputStream(file.toFile(), true);
    to(lines(out));
    return out;
  }

  public static void toStandardError() {
    to(STANDARD_ERROR);
  }

  public static void to(Consumer<String> entries) {
    sink = entries;
  }

  /** Keeps a password out of everything that is logged or passed through {@link #scrub}. */
  public static void conceal(String secret) {
    if (!secret.isEmpty()) {
      SECRETS.add(secret);
    }
  }

  /** Text from a library, which may quote its settings, without any concealed password. */
  public static String scrub(String text) {
    String scrubbed = text;
    for (String secret : SECRETS) {
      // Starring a short one inside other words would garble the text, and spell the password out.
      scrubbed =
          secret.length() >= UNMISTAKABLE
              ? scrubbed.replace(secret, "***")
              : scrubbed.replaceAll(
                  "(?<![\\p{L}\\d])" + Pattern.quote(secret) + "(?![\\p{L}\\d])", "***");
    }
    return scrubbed;
  }

  public static void debug(String message) {
    write(Level.DEBUG, message);
  }

  public static void info(String message) {
    write(Level.INFO, message);
  }

  public static void warn(String message) {
    write(Level.WARN, message);
  }

  public static void warn(String message, StackTraceElement[] stack) {
    write(Level.WARN, message, stack);
  }

  public static void error(String message) {
    write(Level.ERROR, message);
  }

  /** For a fault in the agent itself, where the stack is what a bug report needs. */
  public static void error(String message, Throwable bug) {
    write(Level.ERROR, message + ": " + bug, bug.getStackTrace());
  }

  private static void write(Level level, String message, StackTraceElement... stack) {
    if (level.compareTo(threshold) < 0) {
      return;
    }
    StringBuilder entry = new StringBuilder();
    entry.append(Instant.ofEpochMilli(System.currentTimeMillis()));
    entry.append(" [lockweave] ").append(level).append(' ').append(Printable.text(scrub(message)));
    for (StackTraceElement frame : stack) {
      entry.append(System.lineSeparator()).append("\tat ").append(Printable.text(frame.toString()));
    }
    sink.accept(entry.toString());
  }

  private static Consumer<String> lines(FileOutputStream out) {
    PrintStream stream = new PrintStream(out);
    return entry -> {
      byte[] line = (entry + System.lineSeparator()).getBytes(UTF_8);
      stream.write(line, 0, line.length);
    };
  }
}
