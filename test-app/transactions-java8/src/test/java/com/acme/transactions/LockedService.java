package com.acme.transactions;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** One method for each way in which a rule can meet a transaction. */
public class LockedService implements GenericService<String> {
  @Override
  @Transactional
  @DistributedLock(name = "k", key = "id", waitTime = "60s")
  public void transactional(String id, Work work) throws Exception {
    work.run();
  }

  @Override
  @DistributedLock(name = "k", key = "id", waitTime = "0")
  public void plain(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  @DistributedLock(name = "k", key = "id", waitTime = "0")
  public void requiresNew(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  public void unlocked(Work work) throws Exception {
    work.run();
  }

  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public void unlockedRequiresNew(Work work) throws Exception {
    work.run();
  }

  @DistributedLock(name = "k", key = "id", release = "on-return")
  public void releasedOnReturn(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  @DistributedLock(name = "k", key = "id", onLost = "log")
  public void loggingLoss(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  @DistributedLock(name = "k", key = "id", leaseTime = "200ms", onLost = "log")
  public void shortLease(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  @DistributedLock(name = "k", key = "id", mode = "observe")
  public void observed(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  @DistributedLock(name = "k", key = "id", waitTime = "0", onBusy = "skip")
  public void skipping(String id, Work work) throws Exception {
    work.run();
  }

  @DistributedLock(name = "rw", key = "id", type = "read", waitTime = "0")
  public void read(String id, Work work) throws Exception {
    work.run();
  }

  @DistributedLock(name = "rw", key = "id", type = "write", waitTime = "0")
  public void write(String id, Work work) throws Exception {
    work.run();
  }

  @DistributedLock(name = "fair", key = "id", type = "fair", waitTime = "0")
  public void fair(String id) {}

  @DistributedLock(name = "permit", key = "id", type = "semaphore", permits = 1, waitTime = "0")
  public void permit(String id) {}

  @DistributedLock(name = "each", each = "ids", waitTime = "0")
  public void each(String... ids) {}

  @Transactional
  @PreventRepeat(name = "order", key = "id", window = "1h")
  public void order(String id, Work work) throws Exception {
    work.run();
  }

  @Transactional
  @DistributedLock(name = "job", key = "id", type = "once", window = "1h")
  public void job(String id, Work work) throws Exception {
    work.run();
  }

  @Async
  @Transactional
  @DistributedLock(name = "k", key = "id", waitTime = "60s")
  public Future<String> async(String id, Work work) throws Exception {
    work.run();
    return CompletableFuture.completedFuture("done");
  }

  @DistributedLock(name = "k", key = "id", waitTime = "0")
  public CompletableFuture<String> future(String id, CompletableFuture<String> work) {
    return work;
  }
}
