package com.acme.adopted;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A home-made lock whose key is its value and the arguments that are marked {@link LockKey}. */
@Retention(RetentionPolicy.RUNTIME)
public @interface Lockable {
  String value();
}
