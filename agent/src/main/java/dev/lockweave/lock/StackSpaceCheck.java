package dev.lockweave.lock;

/**
 * Makes a stack that is nearly full overflow before a lock is asked for. The agent's frames are the
 * deepest of an application's endless recursion, and an overflow half-way through taking or
 * releasing a lock would leave it held, or its queue stuck, for as long as the JVM lives. A call
 * releases at the depth at which it took, so one check serves both.
 */
final class StackSpaceCheck {
  /** At least 5 KB once compiled, and several times that before. */
  private static final int FRAMES = 96;

  private StackSpaceCheck() {}

  static void require() {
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
