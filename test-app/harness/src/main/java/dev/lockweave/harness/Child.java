package dev.lockweave.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * A running program. Every wait is bounded, and fails with what the program printed. Waiting for a
 * line reads past it, so that the next wait sees only later lines.
 */
public final class Child implements AutoCloseable {
  /** Long enough for an overloaded machine: only a failing test ever waits it out. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private final List<String> command;
  private final Process process;
  private final PrintWriter stdin;
  private final Output stdout;
  private final Output stderr;
  private volatile Duration patience = PATIENCE;

  private Child(ProcessBuilder builder) {
    command = List.copyOf(builder.command());
    process = Leftovers.track(Unchecked.get(builder::start));
    stdin = new PrintWriter(process.getOutputStream(), true, UTF_8);
    stdout = new Output(process.getInputStream());
    stderr = new Output(process.getErrorStream());
  }

  public static Child start(String... command) {
    return start(new ProcessBuilder(command));
  }

  public static Child start(ProcessBuilder builder) {
    return new Child(builder);
  }

  /** Bounds each later wait by this instead of {@link #PATIENCE}. */
  public Child patience(Duration patience) {
    this.patience = patience;
    return this;
  }

  public Child send(String line) {
    stdin.println(line);
    return this;
  }

  public Child closeInput() {
    stdin.close();
    return this;
  }

  /** Stops reading standard error, as a stuck log collector would. */
  public void stopReadingErrors() {
    stderr.pause(true);
  }

  public void resumeReadingErrors() {
    stderr.pause(false);
  }

  /** Sends a line, and returns the next line of standard output. */
  public String ask(String line) {
    return send(line).nextLine();
  }

  public String nextLine() {
    return await(stdout, line -> true, "another line");
  }

  /** The next line of standard output that contains the text. */
  public String awaitLine(String text) {
    return await(stdout, line -> line.contains(text), "a line with \"" + text + '"');
  }

  /** The next line of standard error that contains the text. */
  public String awaitErrorLine(String text) {
    return await(stderr, line -> line.contains(text), "an error line with \"" + text + '"');
  }

  /** Waits for the exit status, and for the last of the output. */
  public int awaitExit() {
    if (!Unchecked.get(
        () ->
            process.waitFor(patience.toNanos(), NANOSECONDS)
                && stdout.awaitEnd(patience)
                && stderr.awaitEnd(patience))) {
      throw failure("an exit");
    }
    return process.exitValue();
  }

  public Child awaitSuccess() {
    if (awaitExit() != 0) {
      throw failure("exit status 0");
    }
    return this;
  }

  /** Every line of standard output so far, read or not. */
  public List<String> stdout() {
    return stdout.lines();
  }

  /** Every line of standard error so far, read or not. */
  public List<String> stderr() {
    return stderr.lines();
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** The processor time that the running program has used. */
  public Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow(() -> failure("a running process"));
  }

  /** Sends a signal by its name, such as {@code TERM}. */
  public void signal(String name) {
    if (!isAlive()) {
      throw failure("a running process");
    }
    start("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid())).awaitSuccess();
  }

  /** Stops every thread, as a long pause would. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  /** Ends the program and its descendants with no warning, as a crash would. */
  public void kill() {
    Leftovers.kill(process);
    resumeReadingErrors();
  }

  @Override
  public void close() {
    kill();
  }

  @Override
  public String toString() {
    return "%s%n(%s)%n--- stdout%n%s%n--- stderr%n%s"
        .formatted(
            String.join(" ", command).replaceAll("(\\S{200})\\S+", "$1..."),
            isAlive() ? "running" : "exit status " + process.exitValue(),
            stdout.tail(),
            stderr.tail());
  }

  private String await(Output output, Predicate<String> wanted, String what) {
    return Unchecked.get(() -> output.next(wanted, patience)).orElseThrow(() -> failure(what));
  }

  private AssertionError failure(String expected) {
    // A program that exits can close one stream while the other still has lines to read.
    Unchecked.get(() -> stderr.awaitEnd(Duration.ofSeconds(2)));
    return new AssertionError("Expected " + expected + " from " + this);
  }
}
