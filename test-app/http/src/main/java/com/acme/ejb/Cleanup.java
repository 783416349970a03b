package com.acme.ejb;

import jakarta.ejb.Schedule;
import jakarta.ejb.Singleton;

/** An EJB timer. It fires every second, so that a test need not wait. */
@Singleton
public class Cleanup {
  @Schedule(hour = "*", minute = "*", second = "*", persistent = false)
  public void run() {
    System.out.println("ran cleanup");
  }
}
