package com.acme.weaving;

import dev.lockweave.DistributedLock;

/** Classes whose methods cannot run under a lock. */
public final class Unweavable {
  private Unweavable() {}

  public static String initializeChildAfterParent() throws ClassNotFoundException {
    Class.forName("com.acme.weaving.HugeParent");
    Class.forName("com.acme.weaving.HugeChild");
    return "initialized";
  }

  public static class Native {
    public static String run() {
      return "ran";
    }

    static native void transfer();
  }

  public static class FailingInitializer {
    private static final int SIZE = Integer.parseInt("many");

    public static int run() {
      return SIZE;
    }
  }

  public static class Misannotated {
    @DistributedLock(waitTime = "soon")
    public static String run() {
      return "ran";
    }
  }
}
