package com.acme.weaving;

/** Lambdas and method references that are made once, perhaps before any rule selects them. */
public final class EarlierLambdas {
  private static final Task LAMBDA = () -> HeldLocks.keys();
  private static Query reference;

  private EarlierLambdas() {}

  public static String callLambda() {
    return LAMBDA.run();
  }

  public static String callReference() {
    return reference == null ? callNewReference() : reference.get();
  }

  public static String callNewReference() {
    reference = HeldLocks::keys;
    return reference.get();
  }

  interface Task {
    String run();
  }

  interface Query {
    String get();
  }
}
