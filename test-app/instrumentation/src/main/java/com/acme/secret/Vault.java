package com.acme.secret;

import com.acme.weaving.Probe;
import java.util.concurrent.Callable;

/** Is defined before its supertypes, which say what is locked in it. */
public class Vault extends Hinges implements Door, Callable<String> {
  @Override
  public String call() {
    return open("a") + shut() + oil() + new Hinges().oil();
  }

  @Override
  public String open(String code) {
    return Probe.held();
  }

  @Override
  public String shut() {
    return Probe.held();
  }
}
