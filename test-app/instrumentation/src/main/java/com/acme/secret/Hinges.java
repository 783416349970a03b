package com.acme.secret;

import com.acme.weaving.Probe;

public class Hinges {
  public String oil() {
    return Probe.held();
  }
}
