package com.acme.app;

/** A cache that is read often and rebuilt now and then. */
final class Catalog {
  void price(String region) {
    MethodInvoker.runBody();
  }

  void rebuild(String region) {
    MethodInvoker.runBody();
  }
}
