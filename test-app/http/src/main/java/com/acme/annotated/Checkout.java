package com.acme.annotated;

import dev.lockweave.PreventRepeat;

/** Loads in the middle of the first request. */
final class Checkout {
  private Checkout() {}

  @PreventRepeat(key = "http.param('value')", window = "1h", onBusy = "status: 423")
  static void submit() {
    System.out.println("ran checkout");
  }
}
