package com.acme.secret;

import com.acme.weaving.Probe;

class Hinges {
  public String oil() {
    return Probe.held();
  }
}
