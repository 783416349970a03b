package com.acme.adopted;

/** Knows who is signed in. */
public final class Security {
  static volatile Long userId = 42L;

  private Security() {}

  public static Long currentUserId() {
    return userId;
  }
}
