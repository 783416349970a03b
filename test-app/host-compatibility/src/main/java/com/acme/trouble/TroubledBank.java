package com.acme.trouble;

import com.acme.bank.Teller;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code TroubledBank [COMMAND]}: the bank, in a JVM that uses up a resource for a while. */
public final class TroubledBank {
  private static final long SHORTAGE_NANOS = 3_000_000_000L;

  private static Object[] garbage;
  static volatile boolean heapIsFull;

  private TroubledBank() {}

  public static void main(String[] args) {
    if (args.length > 0) {
      System.out.println(cause(args[0]));
    }
    Teller teller = new Teller();
    Teller.serve(
        command -> command.startsWith("trouble-") ? cause(command) : teller.answer(command));
  }

  private static String cause(String trouble) {
    long end = System.nanoTime() + SHORTAGE_NANOS;
    switch (trouble) {
      case "trouble-heap":
        return fillHeap(end);
      case "trouble-heap-while-connecting":
        return fillHeapWhileNettyIsInitialised();
      case "trouble-files":
        return openAllFiles(end);
      case "trouble-direct-memory":
        return fillDirectMemory(end);
      case "trouble-stderr":
        return fillStandardError();
      case "trouble-classes":
        return loadClassesForEver();
      default:
        throw new IllegalArgumentException(trouble);
    }
  }

  private static String fillHeapWhileNettyIsInitialised() {
    NettyPausingLoader.PAUSED.join();
    return fillHeap(System.nanoTime() + SHORTAGE_NANOS);
  }

  /** It goes on allocating, so that it also takes whatever other threads free. */
  private static String fillHeap(long end) {
    int size = 1 << 18;
    while (size > 1 || System.nanoTime() - end < 0) {
      try {
        Object[] more = new Object[size];
        more[0] = garbage;
        garbage = more;
      } catch (OutOfMemoryError full) {
        size = size > 8 ? size / 8 : 1;
        heapIsFull = size == 1;
      }
    }
    garbage = null;
    return "was exhausted";
  }

  private static String openAllFiles(long end) {
    List<FileInputStream> files = new ArrayList<>();
    boolean exhausted = false;
    while (System.nanoTime() - end < 0) {
      try {
        files.add(new FileInputStream("/dev/null"));
      } catch (IOException tooMany) {
        exhausted = true;
        Thread.yield();
      }
    }
    for (FileInputStream file : files) {
      try {
        file.close();
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
    return exhausted ? "was exhausted" : "never ran out";
  }

  private static String fillDirectMemory(long end) {
    List<ByteBuffer> buffers = new ArrayList<>();
    int size = 1 << 20;
    while (size > 1 << 10 || System.nanoTime() - end < 0) {
      try {
        buffers.add(ByteBuffer.allocateDirect(size));
      } catch (OutOfMemoryError full) {
        size = Math.max(size >> 10, 1);
      }
    }
    buffers.clear();
    return "was exhausted";
  }

  /** To the agent this looks like a start that never ends. */
  private static String loadClassesForEver() {
    URL[] classPath = {Teller.class.getProtectionDomain().getCodeSource().getLocation()};
    Thread loading =
        new Thread(
            () -> {
              while (true) {
                try (URLClassLoader loader = new URLClassLoader(classPath, null)) {
                  loader.loadClass(Teller.class.getName());
                  Thread.sleep(5);
                } catch (IOException | ClassNotFoundException | InterruptedException e) {
                  throw new IllegalStateException(e);
                }
              }
            });
    loading.setDaemon(true);
    loading.start();
    return "loading";
  }

  /** Writes more than a pipe holds, on a thread that blocks until somebody reads. */
  private static String fillStandardError() {
    byte[] emptyLines = new byte[1 << 18];
    Arrays.fill(emptyLines, (byte) '\n');
    Thread writer = new Thread(() -> System.err.write(emptyLines, 0, emptyLines.length));
    writer.setDaemon(true);
    writer.start();
    return "writing";
  }
}
