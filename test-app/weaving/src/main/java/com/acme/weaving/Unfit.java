package com.acme.weaving;

import dev.lockweave.DistributedLock;

/** Classes that must not load, once their method is selected. */
public final class Unfit {
  private Unfit() {}

  public static class Native {
    public static String run() {
      return "ran";
    }

    static native void transfer();
  }

  public static class Misannotated {
    @DistributedLock(waitTime = "soon")
    public static String run() {
      return "ran";
    }
  }
}
