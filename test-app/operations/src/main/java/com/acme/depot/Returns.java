package com.acme.depot;

/** Two methods for one wildcard rule. */
final class Returns {
  void accept(String order, Runnable work) {
    work.run();
  }

  void reject(String order, Runnable work) {
    work.run();
  }
}
