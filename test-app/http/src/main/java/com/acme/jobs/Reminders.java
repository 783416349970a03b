package com.acme.jobs;

import java.util.concurrent.Semaphore;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.springframework.scheduling.annotation.Scheduled;

/** Spring jobs. They fire often, so that a test need not wait. */
public class Reminders {
  @Scheduled(fixedRate = 200)
  public void send() {
    System.out.println("ran reminders");
  }

  @Scheduled(fixedRate = 200)
  @SchedulerLock(name = "digest", lockAtLeastFor = "PT30M", lockAtMostFor = "PT50M")
  public void sendDigest() {
    System.out.println("ran digest");
  }

  /** Never ends, so every later run anywhere would overlap it. */
  @Scheduled(fixedRate = 200)
  @SchedulerLock(name = "archive")
  public void archive() throws InterruptedException {
    System.out.println("ran archive");
    new Semaphore(0).acquire();
  }
}
