package com.acme.secret;

import com.acme.weaving.HeldLocks;
import java.util.concurrent.Callable;

/** Is defined before its supertypes, which say what is locked in it. */
public class Vault extends Hinges implements Door, Callable<String> {
  @Override
  public String call() {
    return open("a") + shut() + oil() + new Hinges().oil();
  }

  @Override
  public String open(String code) {
    return HeldLocks.keys();
  }

  @Override
  public String shut() {
    return HeldLocks.keys();
  }
}
