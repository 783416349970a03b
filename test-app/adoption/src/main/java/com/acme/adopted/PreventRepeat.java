package com.acme.adopted;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Despite its name, only keeps two calls from overlapping. Times are in seconds. */
@Retention(RetentionPolicy.RUNTIME)
public @interface PreventRepeat {
  String key() default "";

  long waitTime() default 3;

  long leaseTime() default 10;

  String message() default "Do not submit twice";
}
