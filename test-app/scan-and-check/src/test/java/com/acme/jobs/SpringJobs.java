package com.acme.jobs;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.springframework.scheduling.annotation.Scheduled;

/** Jobs that Spring schedules from their annotations. */
public class SpringJobs {
  /** The application's own name for a schedule. */
  @Retention(RetentionPolicy.RUNTIME)
  @Scheduled(fixedRate = 2, timeUnit = TimeUnit.HOURS)
  @interface EveryTwoHours {}

  private final Map<String, String> cache = new HashMap<>();
  private final AtomicInteger runs = new AtomicInteger();
  private long lastRun;

  @Scheduled(fixedRateString = "${jobs.pollRate:5}")
  public void poll() {
    runs.incrementAndGet();
    lastRun = System.currentTimeMillis();
    JobsNode.ran("poll");
  }

  @Scheduled(cron = "${jobs.unset:${jobs.hourly}}", zone = "UTC")
  public void hourly() {
    JobsNode.ran("hourly");
  }

  @EveryTwoHours
  public void composed() {
    JobsNode.ran("composed");
  }

  @Scheduled(fixedDelay = 3_600_000)
  public void refreshCache() {
    remember(Long.toString(lastRun));
    JobsNode.ran("refreshCache");
  }

  @Scheduled(fixedDelay = 3_600_000)
  public void export() {
    JobsNode.ran("export");
  }

  public void exportNow() {
    export();
  }

  @Scheduled(cron = "${jobs.cron:*/5 * * * * *}")
  public void byDefault() {}

  @Scheduled(fixedRateString = "${jobs.sync-rate:PT1H}")
  public void byProfile() {}

  @Scheduled(cron = "${jobs.off}")
  public void switchedOff() {}

  @Scheduled(cron = "0 0 9 * * *")
  @Scheduled(cron = "0 30 9 * * *")
  public void twiceADay() {}

  @Scheduled(cron = "0 0 9 * * *")
  @Scheduled(fixedRate = 3_600_000)
  public void mixedSchedules() {}

  @Scheduled(cron = "0 0 9 * * *")
  @SchedulerLock(name = "report")
  public void underShedLock() {}

  private void remember(String value) {
    cache.put("rate", value);
  }
}
