package com.acme.transactions;

/** The body that a test gives to a locked method. */
public interface Work {
  Work NONE = () -> {};

  void run() throws Exception;
}
