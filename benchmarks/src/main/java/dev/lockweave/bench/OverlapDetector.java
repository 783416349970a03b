package dev.lockweave.bench;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Counts the calls that are inside each key's body, in memory that the JVMs share, so that any
 * overlap is seen.
 */
final class OverlapDetector {
  private static final int CAPACITY = 1024;
  private static final int CACHE_LINE = 64;
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** What a contender promises, as the share of a key that one call takes up. */
  enum Share {
    WHOLE(CAPACITY),
    /** The whole key, never given back, so a second call within the window is an overlap. */
    WINDOW(CAPACITY),
    PERMIT(CAPACITY / PeerLocks.PERMITS),
    READER(1),
    NONE(0);

    private final long weight;

    Share(long weight) {
      this.weight = weight;
    }
  }

  private final ByteBuffer memory;

  OverlapDetector(Path file, int keys) throws IOException {
    try (var channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, (long) keys * CACHE_LINE);
    }
  }

  /** Returns false if this call overlaps others more than the lock allows. */
  boolean enter(int slot, Share share) {
    return (long) LONGS.getAndAdd(memory, slot * CACHE_LINE, share.weight) + share.weight
        <= CAPACITY;
  }

  void leave(int slot, Share share) {
    if (share != Share.WINDOW) {
      LONGS.getAndAdd(memory, slot * CACHE_LINE, -share.weight);
    }
  }
}
