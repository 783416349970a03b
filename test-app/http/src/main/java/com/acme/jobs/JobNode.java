package com.acme.jobs;

import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import org.quartz.JobBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Runs the jobs. With an argument, ShedLock is still switched on. */
public final class JobNode {
  private JobNode() {}

  public static void main(String[] args) throws SchedulerException {
    new AnnotationConfigApplicationContext(
        args.length > 0 ? WithShedLock.class : Scheduling.class, Reminders.class);
    Scheduler quartz = StdSchedulerFactory.getDefaultScheduler();
    quartz.scheduleJob(
        JobBuilder.newJob(InvoiceJob.class).build(),
        TriggerBuilder.newTrigger()
            .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever())
            .build());
    quartz.start();
  }

  @EnableScheduling
  static class Scheduling {
    @Bean
    ScheduledExecutorService scheduler() {
      return Executors.newScheduledThreadPool(3);
    }
  }

  @EnableSchedulerLock(defaultLockAtMostFor = "1h")
  static class WithShedLock extends Scheduling {
    /** Always grants, so that only the agent can keep the nodes apart. */
    @Bean
    LockProvider lockProvider() {
      return configuration -> {
        System.out.println("ShedLock was asked");
        return Optional.of(() -> {});
      };
    }
  }
}
