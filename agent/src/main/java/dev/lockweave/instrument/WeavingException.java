package dev.lockweave.instrument;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A selected method cannot be woven. It has no stack trace: the cause is not in the agent. */
public final class WeavingException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] reasons;

  public WeavingException(Collection<String> reasons) {
    super(String.join(" ", reasons), null, false, false);
    this.reasons = reasons.toArray(new String[0]);
  }

  /** The reasons, one line each. */
  public List<String> reasons() {
    return Collections.unmodifiableList(Arrays.asList(reasons));
  }

  static List<String> reasons(String className, Throwable failure) {
    return failure instanceof WeavingException
        ? ((WeavingException) failure).reasons()
        : Collections.singletonList(className + " cannot be woven: " + failure);
  }
}
