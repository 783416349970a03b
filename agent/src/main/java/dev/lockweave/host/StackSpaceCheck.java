package dev.lockweave.host;

/**
 * Throws {@link StackOverflowError} before a lock is asked for, if the stack is nearly full. In an
 * application's endless recursion the agent's frames are the deepest, and an overflow half-way
 * through an acquire or a release would leave the lock held or its queue stuck. A call releases at
 * the depth at which it acquired, so one check covers both.
 */
public final class StackSpaceCheck {
  /** These frames take 5 KB of stack when JIT-compiled, and several times that when interpreted. */
  private static final int FRAMES = 96;

  private StackSpaceCheck() {}

  /**
   * Matching and weaving use classes for the first time. One whose initializer overflows the stack
   * could never be used again.
   */
  public static void requireForWeaving() {
    descend(3 * FRAMES, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  }

  public static void require() {
    descend(FRAMES, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  }

  /** The arguments only widen the frame: a few wide frames cost less than many narrow ones. */
  @SuppressWarnings("UnusedVariable")
  private static void descend(
      int frames,
      int a,
      int b,
      int c,
      int d,
      int e,
      int f,
      int g,
      int h,
      int i,
      int j,
      int k,
      int l,
      int m,
      int n,
      int o,
      int p,
      int q,
      int r,
      int s,
      int t) {
    if (frames > 0) {
      descend(frames - 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
  }
}
