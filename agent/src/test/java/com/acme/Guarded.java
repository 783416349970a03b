package com.acme;

/** An application's own lock annotation. */
public @interface Guarded {
  String named() default "#id";

  String unknown() default "#tenant + #id";

  int[] positions() default {0};
}
