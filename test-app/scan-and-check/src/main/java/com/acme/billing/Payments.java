package com.acme.billing;

import com.baomidou.lock.annotation.Lock4j;
import dev.lockweave.DistributedLock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.reactivestreams.Publisher;

/** Methods with annotations, and with results of many types. */
public class Payments {
  static {
    System.out.println("the application ran");
  }

  @Lock4j(keys = "#invoice.customerId")
  public void settle(Invoice invoice) {}

  @DistributedLock(name = "payout", key = "account")
  public void payOut(String account) {}

  public int balance(String account, List<Invoice> open) {
    return 0;
  }

  public CompletableFuture<String> receipt(long number) {
    return new CompletableFuture<>();
  }

  public Publisher<Invoice> reconcile() {
    return subscriber -> subscriber.onComplete();
  }

  /** Can be built from a message. */
  public static class Busy extends RuntimeException {
    public Busy(String message) {
      super(message);
    }
  }

  /** Cannot be built from a message. */
  public static class Declined extends RuntimeException {
    public Declined(int code) {}
  }
}
