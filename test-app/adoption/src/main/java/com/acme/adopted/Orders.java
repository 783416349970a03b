package com.acme.adopted;

import com.baomidou.lock.annotation.Lock4j;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;

/** A service whose methods carry every kind of annotation. */
public class Orders {
  /** A submitted form. */
  public record Request(String userId, long productId) {}

  /** What every method does under its lock. */
  static volatile Runnable work = () -> {};

  @RLock(prefix = "pay", expr = "#amount", errorMessage = "Payment in progress")
  public void pay(BigDecimal amount) {
    work.run();
  }

  @RLock
  public void export() {
    work.run();
  }

  @RLock(prefix = " ", expr = "nightly + report", leaseTime = 0)
  public void report() {
    work.run();
  }

  @RLock(expr = "#form")
  public void upload(Object form) {
    work.run();
  }

  @PreventRepeat(key = "#request.userId + ':' + #request.productId", waitTime = 0, leaseTime = 600)
  public void submit(Request request) {
    work.run();
  }

  @PreventRepeat(waitTime = 0, leaseTime = 600, message = "Already voted")
  public void vote(String option, int weight) {
    work.run();
  }

  @RedisLock(
      name = "move:",
      keys = {"#from", "#to"})
  public String move(long from, String to) throws IOException {
    if (from < 0) {
      throw new IOException("No such shelf");
    }
    work.run();
    return "moved to " + to;
  }

  @Lock4j(
      keys = {"#request.userId", "#tags"},
      acquireTimeout = 0,
      expire = 600_000)
  public void ship(Request request, List<String> tags) {
    work.run();
  }

  @Lock4j(name = "stock-take", acquireTimeout = 0)
  public void count() {
    work.run();
  }

  @Lock4j(name = "cool-off", acquireTimeout = 0, expire = 600_000, autoRelease = false)
  public void notifyOnce() {
    work.run();
  }

  @Lockable("transfer")
  public void transfer(@LockKey int from, String note, @LockKey int to) {
    work.run();
  }

  @Lock4j(name = "greet", keys = "@session.id()", acquireTimeout = 0)
  public void greet() {
    work.run();
  }

  /** Makes one of the calls above on {@code this}, which no proxy sees. */
  public Object selfCall(String name) throws IOException {
    return OrdersNode.call(this, name);
  }
}
