package com.acme.secret;

import dev.lockweave.DistributedLock;

public interface Door {
  String open(String code);

  @DistributedLock(name = "shut")
  String shut();

  String oil();
}
