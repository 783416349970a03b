package com.acme.app;

import java.io.IOException;

/**
 * {@code ShortLivedApp return|exit|full-heap}: makes its last locked calls, and ends in that way.
 */
public final class ShortLivedApp {
  private static Object[] garbage;

  private ShortLivedApp() {}

  public static void main(String[] args) throws IOException {
    for (int id = 0; id < 20; id++) {
      work(id, false);
    }
    if (args[0].equals("exit")) {
      System.exit(0);
    } else if (args[0].equals("full-heap")) {
      try {
        work(0, true);
      } catch (OutOfMemoryError full) {
        garbage = null;
        System.out.println("ran out");
      }
      System.in.read();
    }
  }

  /** The heap is still full when the error leaves this method. Its result would need boxing. */
  static double work(int id, boolean fillsHeap) {
    for (int size = 1 << 18; fillsHeap; ) {
      try {
        Object[] more = new Object[size];
        more[0] = garbage;
        garbage = more;
      } catch (OutOfMemoryError full) {
        if (size == 1) {
          throw full;
        }
        size /= 8;
      }
    }
    return id;
  }
}
