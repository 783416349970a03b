package dev.lockweave.harness;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Wraps checked exceptions, which no test could handle. */
final class Unchecked {
  interface Action<T> {
    T run() throws IOException, InterruptedException;
  }

  private Unchecked() {}

  static <T> T get(Action<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
