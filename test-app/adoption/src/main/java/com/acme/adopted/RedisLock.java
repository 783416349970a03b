package com.acme.adopted;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A home-made lock whose key is its name and the values of several SpEL expressions. */
@Retention(RetentionPolicy.RUNTIME)
public @interface RedisLock {
  String name();

  String[] keys() default {};
}
