package com.acme.web;

import java.util.concurrent.Semaphore;

/** An export lasts until {@link #finish} is called. */
public final class Reports {
  private static final Semaphore FINISHED = new Semaphore(0);

  private Reports() {}

  public static String export(String name) {
    String result = Orders.ran("export " + name);
    FINISHED.acquireUninterruptibly();
    return result;
  }

  public static String finish() {
    FINISHED.release();
    return "done";
  }
}
