package com.acme.billing;

import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.springframework.scheduling.annotation.Scheduled;

/** Jobs of each kind. */
public class Jobs {
  @Scheduled(fixedRate = 10, timeUnit = TimeUnit.MINUTES)
  public void dunning() {}

  @Scheduled(cron = "0 0 2 * * *")
  public void nightly() {}

  @Scheduled(fixedDelayString = "${billing.poll}")
  public void poll() {}

  public static void start(Timer timer) {
    timer.scheduleAtFixedRate(new Sweep(), 0, 2000);
  }

  static class Sweep extends TimerTask {
    @Override
    public void run() {}
  }

  /** Scheduled outside the code. */
  public static class Export implements Job {
    @Override
    public void execute(JobExecutionContext context) {}
  }
}
