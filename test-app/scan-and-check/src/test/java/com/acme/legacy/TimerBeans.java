package com.acme.legacy;

import java.util.concurrent.TimeUnit;
import javax.annotation.PostConstruct;
import javax.ejb.ScheduleExpression;
import javax.ejb.Singleton;
import javax.ejb.Stateless;
import javax.ejb.TimedObject;
import javax.ejb.Timeout;
import javax.ejb.Timer;
import javax.ejb.TimerConfig;
import javax.ejb.TimerService;

/** EJBs that create their own timers. */
public final class TimerBeans {
  private TimerBeans() {}

  @Singleton
  public static class Interval {
    TimerService timers;

    @PostConstruct
    void start() {
      timers.getTimers().forEach(Timer::cancel);
      timers.createIntervalTimer(0, TimeUnit.MINUTES.toMillis(30), new TimerConfig());
    }

    @Timeout
    void expire(Timer timer) {}
  }

  @Singleton
  public static class Calendar {
    TimerService timers;

    @PostConstruct
    void start() {
      ScheduleExpression schedule = new ScheduleExpression().hour("*");
      schedule.minute("*/20").second(30);
      timers.createCalendarTimer(schedule);
    }

    @Timeout
    void expire() {}
  }

  @Singleton
  public static class SometimesWeekly {
    TimerService timers;

    @PostConstruct
    void start() {
      ScheduleExpression schedule = new ScheduleExpression();
      if (Boolean.getBoolean("weekly")) {
        schedule.dayOfWeek("Mon");
      }
      timers.createCalendarTimer(schedule);
    }

    @Timeout
    void expire() {}
  }

  @Singleton
  public static class OldStyle implements TimedObject {
    TimerService timers;

    @PostConstruct
    void start() {
      timers.createTimer(1000, 7_200_000, "sweep");
    }

    @Override
    public void ejbTimeout(Timer timer) {}
  }

  @Stateless
  public static class PerOrder {
    TimerService timers;

    public void remindDaily(String order) {
      timers.createTimer(0, 86_400_000, order);
    }

    @Timeout
    void expire(Timer timer) {}
  }

  @Singleton
  public static class Mixed {
    TimerService timers;

    @PostConstruct
    void start() {
      timers.createIntervalTimer(0, 60_000, new TimerConfig());
    }

    public void retryLater(String order) {
      timers.createTimer(5000, order);
    }

    @Timeout
    void expire(Timer timer) {}
  }

  @Singleton
  public static class Rearming {
    TimerService timers;

    @PostConstruct
    void start() {
      timers.createSingleActionTimer(60_000, new TimerConfig());
    }

    @Timeout
    void expire() {
      start();
    }
  }

  @Singleton
  public static class Cancelling {
    TimerService timers;

    @PostConstruct
    void start() {
      timers.createIntervalTimer(0, 60_000, new TimerConfig());
    }

    @Timeout
    void expire(Timer timer) {
      timer.cancel();
    }
  }
}
