package com.acme.secret;

import com.acme.weaving.HeldLocks;

public class Hinges {
  public String oil() {
    return HeldLocks.keys();
  }
}
