package com.acme.adopted;

/** What the application's own aspects throw. */
public class BusyException extends RuntimeException {
  public BusyException(String message) {
    super(message);
  }
}
