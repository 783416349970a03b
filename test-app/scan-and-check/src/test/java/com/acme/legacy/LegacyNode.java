package com.acme.legacy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.listeners.JobListenerSupport;
import org.springframework.context.support.ClassPathXmlApplicationContext;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Starts {@code jobs.xml}, and ends once each job has been due once. */
public final class LegacyNode {
  private static final int QUARTZ_TRIGGERS = 4;

  private LegacyNode() {}

  public static void main(String[] args) throws Exception {
    var spring = new ClassPathXmlApplicationContext("legacy/jobs.xml");
    CountDownLatch fired = new CountDownLatch(QUARTZ_TRIGGERS);
    Scheduler quartz = spring.getBean(Scheduler.class);
    quartz
        .getListenerManager()
        .addJobListener(
            new JobListenerSupport() {
              @Override
              public String getName() {
                return "counter";
              }

              @Override
              public void jobWasExecuted(JobExecutionContext job, JobExecutionException failure) {
                if (failure != null) {
                  System.out.println(failure);
                }
                fired.countDown();
              }
            });
    quartz.start();
    fired.await();
    // The scheduler has one thread, so this comes after the jobs that were due sooner.
    spring
        .getBean(ThreadPoolTaskScheduler.class)
        .getScheduledExecutor()
        .schedule(() -> {}, 200, TimeUnit.MILLISECONDS)
        .get();
    System.exit(0);
  }
}
