package com.acme.persistence;

/** The methods that the rules select. All but {@link #dedupe} share one lock for each account. */
public final class Locked {
  private Locked() {}

  public static void run(long id, Work work) throws Exception {
    work.run();
  }

  public static void runWith(long id, Object argument, Work work) throws Exception {
    work.run();
  }

  /** The control: its lock is released on return, before the caller commits. */
  public static void runUntilReturn(long id, Work work) throws Exception {
    work.run();
  }

  public static void dedupe(long id, Work work) throws Exception {
    work.run();
  }

  /** Its rule does not wait, and returns false if the lock is held. */
  public static boolean isFree(long id) {
    return true;
  }
}
