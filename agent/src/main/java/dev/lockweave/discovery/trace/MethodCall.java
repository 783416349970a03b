package dev.lockweave.discovery.trace;

import dev.lockweave.host.GeneratedProxies;
import org.jspecify.annotations.Nullable;

/** One call of a watched method. Equal by identity. */
public final class MethodCall {
  public final WatchedMethod method;

  /** The nearest watched call that this one is inside. */
  public final @Nullable MethodCall caller;

  /** As they were on entry, which is when a rule's key is computed. Null if not recorded. */
  public final @Nullable ArgumentValues arguments;

  boolean ranSql;

  MethodCall(
      WatchedMethod method, @Nullable MethodCall caller, @Nullable ArgumentValues arguments) {
    this.method = method;
    this.caller = caller;
    this.arguments = arguments;
  }

  WatchedMethod outermostMethod() {
    MethodCall call = this;
    while (call.caller != null) {
      call = call.caller;
    }
    return call.method;
  }

  /** Whether the current thread is still in a proxy through which it made this call. */
  boolean isProxyOnStack() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (caller != null
          && type.equals(caller.method.declaration.owner)
          && frame.getMethodName().equals(caller.method.declaration.name)) {
        return false;
      }
      if (frame.getMethodName().equals(method.declaration.name)
          && (type.contains("$Proxy") || GeneratedProxies.isGenerated(type, null))) {
        return true;
      }
    }
    return false;
  }

  /** Whether the other call is this one, or was made inside it. */
  @SuppressWarnings("ReferenceEquality")
  public boolean encloses(MethodCall other) {
    for (MethodCall call = other; call != null; call = call.caller) {
      if (call == this) {
        return true;
      }
    }
    return false;
  }

  /** The innermost call that encloses both this and the other. */
  public @Nullable MethodCall spanning(MethodCall other) {
    MethodCall call = this;
    while (call != null && !call.encloses(other)) {
      call = call.caller;
    }
    return call;
  }
}
