package dev.lockweave;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs the method, and its overrides, under a distributed lock when the Lockweave agent is
 * attached. An attribute left empty takes the rules file's {@code defaults}, then the built-in
 * default.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(DistributedLock.List.class)
public @interface DistributedLock {
  /** The lock's name; by default {@code pkg.Class#method}. */
  String name() default "";

  /**
   * Expressions over the arguments that make up the key; none means one lock for the name. An
   * expression that starts with {@code mvel:} is a script that MVEL itself runs.
   */
  String[] key() default {};

  /** In place of {@link #key}: expressions that give values or collections, one lock per value. */
  String[] each() default {};

  /** One of exclusive, fair, read, write, semaphore, dedupe and once. */
  String type() default "";

  /** How many calls a {@code semaphore} lets in at once. */
  int permits() default 0;

  /** How long {@code dedupe} and {@code once} turn repeats away. */
  String window() default "";

  /** Lock only where this expression is true. */
  String when() default "";

  /** How long to wait, such as {@code 3s}, {@code 0} or {@code forever}. */
  String waitTime() default "";

  /** {@code auto} (renewed while held) or a fixed duration. */
  String leaseTime() default "";

  /**
   * {@code throw}, {@code skip}, {@code throw: <class>}, {@code return: <expression>} or {@code
   * status: 409}.
   */
  String onBusy() default "";

  /** The message of the exception that a busy lock throws. */
  String message() default "";

  /** When the store does not answer: {@code fail}, {@code local} or {@code proceed}. */
  String onOutage() default "";

  /** When the lock is lost: {@code rollback}, {@code throw}, {@code interrupt} or {@code log}. */
  String onLost() default "";

  /** {@code on-completion} or {@code on-return}. */
  String release() default "";

  /** A wait longer than this is logged. */
  String warnWait() default "";

  /** A hold longer than this is logged, with the stack of its holder. */
  String warnHold() default "";

  /** {@code enforce}, {@code observe} or {@code off}. */
  String mode() default "";

  /** Several locks on one method, taken in order. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  @interface List {
    /** The locks. */
    DistributedLock[] value();
  }
}
