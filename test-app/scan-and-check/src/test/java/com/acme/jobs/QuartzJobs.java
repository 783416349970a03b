package com.acme.jobs;

import java.util.Date;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.listeners.SchedulerListenerSupport;

/** One class that Quartz runs as three jobs, which fire together four times. */
@DisallowConcurrentExecution
public class QuartzJobs implements Job {
  @Override
  public void execute(JobExecutionContext context) {
    JobsNode.ran(
        "quartz "
            + context.getJobDetail().getKey()
            + " "
            + context.getScheduledFireTime().getTime());
  }

  static void runAll(long startMillis) throws SchedulerException, InterruptedException {
    DirectSchedulerFactory.getInstance().createVolatileScheduler(3);
    Scheduler scheduler = DirectSchedulerFactory.getInstance().getScheduler();
    CountDownLatch finished = new CountDownLatch(3);
    scheduler
        .getListenerManager()
        .addSchedulerListener(
            new SchedulerListenerSupport() {
              @Override
              public void triggerFinalized(Trigger trigger) {
                finished.countDown();
              }
            });
    for (String name : List.of("invoices", "reminders", "reports")) {
      scheduler.scheduleJob(
          JobBuilder.newJob(QuartzJobs.class).withIdentity(name).build(),
          TriggerBuilder.newTrigger()
              .startAt(new Date(startMillis))
              .withSchedule(
                  SimpleScheduleBuilder.repeatSecondlyForTotalCount(4)
                      .withMisfireHandlingInstructionIgnoreMisfires())
              .build());
    }
    scheduler.start();
    finished.await();
    scheduler.shutdown(true);
  }
}
