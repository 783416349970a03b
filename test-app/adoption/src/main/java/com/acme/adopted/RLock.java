package com.acme.adopted;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.concurrent.TimeUnit;

/** A home-made lock with a prefix, and a key that is SpEL, plain text, or the method and user. */
@Retention(RetentionPolicy.RUNTIME)
public @interface RLock {
  String prefix() default "";

  String expr() default "";

  long waitTime() default 0;

  /** Zero: renewed while held. */
  long leaseTime() default 30000;

  TimeUnit unit() default TimeUnit.MILLISECONDS;

  String errorMessage() default "Busy, try later";
}
