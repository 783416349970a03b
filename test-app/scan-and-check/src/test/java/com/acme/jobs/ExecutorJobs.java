package com.acme.jobs;

import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

/** Tasks that code gives to an executor, a timer or Spring's scheduler. */
class ExecutorJobs {
  private static final Duration ROTATION = Duration.ofHours(5);

  private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor();
  private final Timer timer = new Timer();

  private int hours = 3;

  void start() {
    executor.scheduleAtFixedRate(() -> JobsNode.ran("lambda"), 0, 1, TimeUnit.HOURS);
    executor.scheduleWithFixedDelay(this::sweep, 0, 2, TimeUnit.HOURS);
    executor.scheduleAtFixedRate(
        new Runnable() {
          @Override
          public void run() {
            JobsNode.ran("anonymous");
          }
        },
        0,
        hours * 60L,
        TimeUnit.MINUTES);
    everyHours(4, () -> JobsNode.ran("throughHelper"));
    timer.schedule(new Rotation(), 0, ROTATION.toMillis());
    // The method behind a job's method reference stays free for other callers.
    sweep();
  }

  static void startOn(TaskScheduler scheduler) {
    scheduler.schedule(
        () -> JobsNode.ran("cronTrigger"), new CronTrigger("0 0 * * * *", ZoneOffset.UTC));
  }

  void audit(int row) {
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            JobsNode.ran("audit " + row);
          }
        },
        0);
  }

  void openSession(String id) {
    executor.scheduleAtFixedRate(() -> JobsNode.ran("heartbeat " + id), 0, 1, TimeUnit.HOURS);
  }

  /** Both have one thread, so a task that is due later marks the end of the earlier ones. */
  void awaitDueTasks() throws Exception {
    CountDownLatch timerDone = new CountDownLatch(1);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            timerDone.countDown();
          }
        },
        10);
    executor.schedule(() -> {}, 10, TimeUnit.MILLISECONDS).get();
    timerDone.await();
  }

  private void sweep() {
    JobsNode.ran("sweep");
  }

  private void everyHours(int period, Runnable task) {
    executor.scheduleAtFixedRate(task, 0, period, TimeUnit.HOURS);
  }

  private static class Rotation extends TimerTask {
    @Override
    public void run() {
      JobsNode.ran("timerTask");
    }
  }
}
