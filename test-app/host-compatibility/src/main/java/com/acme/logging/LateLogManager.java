package com.acme.logging;

import com.acme.bank.Teller;
import java.util.logging.LogManager;

/** Chosen by the application once it is running, as WildFly chooses its own. */
public final class LateLogManager extends LogManager {
  /** A separate class, because initialising the manager would make the JVM choose one. */
  public static final class Main {
    private Main() {}

    public static void main(String[] args) {
      Teller teller = new Teller();
      Teller.serve(command -> command.equals("install") ? install() : teller.answer(command));
    }

    private static String install() {
      System.setProperty("java.util.logging.manager", "com.acme.logging.LateLogManager");
      return LogManager.getLogManager().getClass().getSimpleName();
    }
  }
}
