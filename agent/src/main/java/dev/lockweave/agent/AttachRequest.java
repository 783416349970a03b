package dev.lockweave.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a command asks of a JVM, and its answer. The attach API returns nothing, so both travel in a
 * file: a word on its first line, and text on the others.
 */
public final class AttachRequest {
  public static final String ATTACH = "attach";
  public static final String DETACH = "detach";
  public static final String DISCOVER = "discover";
  public static final String DONE = "done";
  public static final String FAILED = "failed";

  /** Marks an agent argument that is the path of a request file, and not of the rules. */
  public static final String PREFIX = "request:";

  private final @Nullable Path file;
  private final @Nullable String argument;

  private AttachRequest(@Nullable Path file, @Nullable String argument) {
    this.file = file;
    this.argument = argument;
  }

  /** Other tools, such as jcmd, attach with the path of the rules and read the log. */
  static AttachRequest from(@Nullable String argument) {
    boolean isRequestFile = argument != null && argument.startsWith(PREFIX);
    return new AttachRequest(
        isRequestFile
            ? Paths.get(Objects.requireNonNull(argument).substring(PREFIX.length()))
            : null,
        argument);
  }

  boolean is(String command) {
    return file != null && lines(file).get(0).equals(command);
  }

  /** The lines that follow the command's word. */
  List<String> details() {
    List<String> lines = lines(Objects.requireNonNull(file));
    return lines.subList(1, lines.size());
  }

  @Nullable String rules() {
    return file == null ? argument : details().stream().findFirst().orElse(null);
  }

  void succeed(String message) {
    answer(DONE, Collections.singletonList(message));
  }

  void fail(List<String> reasons) {
    if (!answer(FAILED, reasons)) {
      reasons.forEach(Log::error);
    }
  }

  private boolean answer(String outcome, List<String> text) {
    List<String> lines = new ArrayList<>(Collections.singleton(outcome));
    text.forEach(line -> lines.add(Printable.text(Log.scrub(line))));
    try {
      if (file != null) {
        Files.write(file, lines, UTF_8, StandardOpenOption.TRUNCATE_EXISTING);
      }
      return file != null;
    } catch (IOException e) {
      return false;
    }
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the command's request", e);
    }
  }
}
