package dev.lockweave.discovery.trace;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fingerprints of the values that a call's arguments held, the nearest first. */
public final class ArgumentValues {
  private long[] fingerprints = new long[4];

  /** Null for a value that no key could be made of. */
  private final List<@Nullable ArgumentPath> paths = new ArrayList<>(4);

  boolean isComplete = true;

  ArgumentValues() {}

  void add(long fingerprint, @Nullable ArgumentPath path) {
    if (paths.size() == fingerprints.length) {
      fingerprints = Arrays.copyOf(fingerprints, fingerprints.length * 2);
    }
    fingerprints[paths.size()] = fingerprint;
    paths.add(path);
  }

  int size() {
    return paths.size();
  }

  /** False if the arguments held more than was recorded. */
  public boolean isComplete() {
    return isComplete;
  }

  /** Whether the value was passed in. The fields of {@code this} count too. */
  public boolean contains(long fingerprint) {
    return Arrays.stream(fingerprints, 0, size()).anyMatch(value -> value == fingerprint);
  }

  public List<ArgumentPath> pathsTo(long fingerprint) {
    List<ArgumentPath> found = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      ArgumentPath path = paths.get(i);
      if (fingerprints[i] == fingerprint && path != null) {
        found.add(path);
      }
    }
    return found;
  }
}
