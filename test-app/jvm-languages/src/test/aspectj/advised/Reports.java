package com.acme.advised;

import com.acme.weaving.HeldLocks;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.aspectj.AnnotationAsyncExecutionAspect;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.aspectj.AnnotationTransactionAspect;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

public class Reports {
  private final AtomicInteger inside = new AtomicInteger();
  private final AtomicInteger most = new AtomicInteger();
  private final String region = "eu";

  @Async
  public void mail(String id) throws InterruptedException {
    most.accumulateAndGet(inside.incrementAndGet(), Math::max);
    // Gives the other two calls ample time to come in, and stops waiting if they do.
    for (int i = 0; i < 30 && most.get() < 3; i++) {
      Thread.sleep(10);
    }
    inside.decrementAndGet();
  }

  @Async
  public Future<String> build(String id) {
    return CompletableFuture.completedFuture(HeldLocks.keys());
  }

  @Async
  public Future<String> timedBuild(String id) {
    return CompletableFuture.completedFuture(HeldLocks.keys());
  }

  public static String timedStatic(long number, String id) {
    return HeldLocks.keys();
  }

  /** Only the call inside it is advised, under the method's own name and parameters. */
  public String save(String id) {
    return HeldLocks.keys() + Archive.save(id);
  }

  @Transactional
  public void book(String id) {
    System.out.println("transactionBody " + HeldLocks.keys());
  }

  /** Prints the locks that are held when a transaction begins, and when it commits. */
  static class PrintingTransactionManager extends AbstractPlatformTransactionManager {
    @Override
    protected Object doGetTransaction() {
      return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      System.out.println("begin " + HeldLocks.keys());
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      System.out.println("commit " + HeldLocks.keys());
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
      System.out.println("rollback " + HeldLocks.keys());
    }
  }

  static class Archive {
    static String save(String id) {
      return HeldLocks.keys();
    }
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    AnnotationAsyncExecutionAspect.aspectOf().setExecutor(pool);
    Reports reports = new Reports();
    System.out.println("future " + reports.build("a").get());
    System.out.println("twoAspects " + reports.timedBuild("a").get());
    System.out.println("static " + timedStatic(1, "a"));
    System.out.println("advisedCall " + reports.save("a"));
    AnnotationTransactionAspect.aspectOf().setTransactionManager(new PrintingTransactionManager());
    reports.book("a");
    for (int i = 0; i < 3; i++) {
      reports.mail("a");
    }
    pool.shutdown();
    pool.awaitTermination(2, TimeUnit.MINUTES);
    System.out.println("atOnce " + reports.most);
  }
}
