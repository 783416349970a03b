package dev.lockweave;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Turns a repeat of a call away while the first runs, and until {@link #window} after it began. A
 * call that throws or rolls back can be retried at once.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface PreventRepeat {
  /** The lock's name; by default {@code pkg.Class#method}. */
  String name() default "";

  /** Expressions that tell calls apart; none means a digest of the arguments' contents. */
  String[] key() default {};

  /** How long repeats are turned away; by default {@code 5s}. */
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
}
