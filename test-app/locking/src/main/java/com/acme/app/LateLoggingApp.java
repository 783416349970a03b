package com.acme.app;

import java.sql.DriverManager;
import java.util.Collections;
import java.util.logging.LogManager;

/** Sets up its logging and its drivers late, after a lock has been taken, as a server may. */
public final class LateLoggingApp {
  private LateLoggingApp() {}

  public static void main(String[] args) {
    locked();
    System.setProperty("java.util.logging.manager", Manager.class.getName());
    System.out.println(
        LogManager.getLogManager() instanceof Manager ? "own log manager" : "too late");
    System.out.println(Collections.list(DriverManager.getDrivers()).size() + " driver");
  }

  private static void locked() {}

  /** The log manager that the application wants installed. */
  public static final class Manager extends LogManager {}
}
