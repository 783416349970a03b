package com.acme.adopted;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Marks a parameter as part of a {@link Lockable} method's key. */
@Retention(RetentionPolicy.RUNTIME)
public @interface LockKey {}
