package com.acme.generated;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** One implementation of a generated method. Its class is loaded when it is first called. */
final class Implementation {
  final int method;

  /** A method reference or a hidden class must not be used before its rule is in force. */
  final boolean needsRuleFirst;

  final AtomicInteger checkedCalls = new AtomicInteger();
  private final String className;
  private volatile Function<Call, Object> caller;

  /** Takes {@code method,className,needsRuleFirst}. */
  Implementation(String description) {
    String[] parts = description.split(",", -1);
    this.method = Integer.parseInt(parts[0]);
    this.className = parts[1];
    this.needsRuleFirst = Boolean.parseBoolean(parts[2]);
  }

  /** Returns once the call's work has ended. */
  @SuppressWarnings("unchecked")
  void call(Call call) {
    try {
      if (caller == null) {
        caller = (Function<Call, Object>) Class.forName(className).getConstructor().newInstance();
      }
      Object result = caller.apply(call);
      Object value = result instanceof Future ? ((Future<?>) result).get() : result;
      if (value != null && !value.equals(call.key) && !value.equals((long) method)) {
        OverlapCounter.VIOLATIONS.add(className + " returned " + value);
      }
    } catch (Exception | LinkageError failure) {
      Throwable cause = failure;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      if (!(cause instanceof Call.PlannedFailure)) {
        OverlapCounter.VIOLATIONS.add(className + " threw " + cause);
      }
    }
    if (call.mustBeLocked) {
      checkedCalls.incrementAndGet();
    }
  }
}
