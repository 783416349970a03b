package com.acme.persistence;

/** The body of a locked method. */
public interface Work {
  void run() throws Exception;
}
