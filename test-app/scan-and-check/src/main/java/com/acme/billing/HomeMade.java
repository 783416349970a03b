package com.acme.billing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;

/** Lock annotations of the usual shapes, two aspects that take no lock, and a use of each. */
public class HomeMade {
  @Retention(RetentionPolicy.RUNTIME)
  @interface RedisLock {
    String name();

    String[] keys();
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface RLock {
    String prefix() default "";

    String expr() default "";

    long waitTime() default 0;

    long leaseTime() default 30000;

    TimeUnit unit() default TimeUnit.MILLISECONDS;
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface PreventRepeat {
    String key() default "";

    long waitTime() default 3;

    long leaseTime() default 10;

    String message() default "";
  }

  @Around("@annotation(com.acme.billing.HomeMade.RedisLock)")
  Object redisLock(ProceedingJoinPoint call) throws Throwable {
    return call.proceed();
  }

  @Around("@annotation(lock)")
  Object rlock(ProceedingJoinPoint call, RLock lock) throws Throwable {
    return call.proceed();
  }

  @RedisLock(
      name = "move:",
      keys = {"#from", "#to"})
  void move(long from, long to) {}

  @RLock(expr = "#account")
  void hold(String account) {}

  @PreventRepeat(key = "#invoice.customerId")
  void submit(Invoice invoice) {}
}
