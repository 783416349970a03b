package com.acme.jobs;

import java.util.Scanner;
import javax.ejb.AccessTimeout;
import javax.ejb.ConcurrencyManagement;
import javax.ejb.ConcurrencyManagementType;
import javax.ejb.Lock;
import javax.ejb.LockType;
import javax.ejb.Schedule;
import javax.ejb.Schedules;
import javax.ejb.Singleton;

/** A singleton EJB. Its main method calls it as a container would, for each line of input. */
@Singleton
@Lock(LockType.READ)
@AccessTimeout(0)
public class Inventory {
  /** Its container takes no lock. */
  @Singleton
  @ConcurrencyManagement(ConcurrencyManagementType.BEAN)
  public static class SelfManaged {
    public void unmanaged() {}
  }

  /** Has only the default lock, and timers. */
  @Singleton
  public static class Timers {
    @Schedule(second = "*/5", minute = "*", hour = "*")
    private void everyFiveSeconds() {}

    /** The minute and the hour are 0 unless given, so this runs twelve times at midnight. */
    @Schedule(second = "*/5")
    private void atMidnight() {}

    @Schedules({@Schedule(hour = "6"), @Schedule(hour = "8, 20", dayOfWeek = "Mon-Fri")})
    private void onWorkdays() {}
  }

  public static void main(String[] args) {
    Inventory inventory = new Inventory();
    Scanner input = new Scanner(System.in);
    Runnable hold =
        () -> {
          System.out.println("inside");
          input.nextLine();
        };
    while (input.hasNextLine()) {
      String[] words = input.nextLine().split(" ");
      Runnable body = words[0].equals("hold") ? hold : () -> {};
      try {
        switch (words[1]) {
          case "count" -> inventory.count(body);
          case "reserve" -> inventory.reserve(body);
          default -> inventory.reserveIfAny(body);
        }
        System.out.println("ran");
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
  }

  public void count(Runnable body) {
    body.run();
  }

  @Lock(LockType.WRITE)
  public void reserve(Runnable body) {
    body.run();
  }

  public void reserveIfAny(Runnable body) {
    reserve(body);
  }
}
