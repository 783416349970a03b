package com.acme.jobs;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Starts every scheduler, and prints "done" once each job has been due once. The periods are so
 * long that none is due again.
 */
@EnableScheduling
@PropertySource("jobs/application.properties")
@Import(SpringJobs.class)
public class JobsNode {
  public static void main(String[] args) throws Exception {
    var spring = new AnnotationConfigApplicationContext(JobsNode.class);
    var scheduler = spring.getBean(ThreadPoolTaskScheduler.class);
    ExecutorJobs.startOn(scheduler);
    ExecutorJobs executorJobs = new ExecutorJobs();
    executorJobs.start();
    for (int i = 0; i < 200; i++) {
      executorJobs.audit(i);
    }
    List.of("a", "b").forEach(executorJobs::openSession);
    QuartzJobs.runAll(Long.parseLong(args[0]));
    executorJobs.awaitDueTasks();
    // The scheduler has one thread, so this comes after the jobs that were due sooner.
    scheduler.getScheduledExecutor().schedule(() -> {}, 200, TimeUnit.MILLISECONDS).get();
    System.out.println("done");
    System.exit(0);
  }

  static void ran(String job) {
    System.out.println(job);
  }

  /** Its clock stands just before a full hour. */
  @Bean
  ThreadPoolTaskScheduler taskScheduler() {
    var scheduler = new ThreadPoolTaskScheduler();
    scheduler.setClock(Clock.fixed(Instant.parse("2030-01-01T00:59:59.900Z"), ZoneOffset.UTC));
    return scheduler;
  }
}
