package com.acme.desk;

/** A cache that is read often and rebuilt now and then. */
final class Catalog {
  void price(String region) {
    Work.run();
  }

  void rebuild(String region) {
    Work.run();
  }
}
