package com.acme.bank.jobs;

import java.time.Clock;
import java.time.Duration;
import java.util.Date;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Two 10 ms jobs that every node runs on the even seconds, by a clock that lags. */
@EnableScheduling
public class ScheduledJobs {
  private static final long PERIOD = 2000;
  private static final long LAG = Long.getLong("lag");

  public static void main(String[] args) {
    ScheduledJobs jobs =
        new AnnotationConfigApplicationContext(ScheduledJobs.class).getBean(ScheduledJobs.class);
    TimerTask reminders =
        new TimerTask() {
          @Override
          public void run() {
            jobs.sendReminders();
            report("reminders called");
          }
        };
    long next = (System.currentTimeMillis() / PERIOD + 1) * PERIOD + LAG;
    new Timer().scheduleAtFixedRate(reminders, new Date(next), PERIOD);
  }

  @Bean
  ThreadPoolTaskScheduler taskScheduler() {
    var scheduler = new ThreadPoolTaskScheduler();
    scheduler.setClock(Clock.offset(Clock.systemUTC(), Duration.ofMillis(-LAG)));
    scheduler.setTaskDecorator(
        task ->
            () -> {
              task.run();
              report("statements called");
            });
    return scheduler;
  }

  @Scheduled(cron = "*/2 * * * * *")
  public void sendStatements() {
    work("statements");
  }

  void sendReminders() {
    work("reminders");
  }

  private static void work(String job) {
    java.util.concurrent.locks.LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    report(job + " ran");
  }

  private static void report(String event) {
    long now = System.currentTimeMillis();
    System.out.println(event + " " + now / PERIOD + " " + now % PERIOD);
  }
}
