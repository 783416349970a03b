package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.LockedMethod;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a call of one method passes through: its rules, and then any hooks. */
final class InterceptorChain {
  static final InterceptorChain EMPTY =
      new InterceptorChain(null, Collections.emptyList(), false, false);

  final @Nullable LockedMethod lockedMethod;

  /** Whether the method is static, and its first argument is the receiver of the call. */
  final boolean takesReceiverFirst;

  /** For a method reference or a proxy, this gives the chain to use, given the receiver. */
  final @Nullable Function<Object, InterceptorChain> chooser;

  private final MethodHook[] hooks;
  private final boolean isSuspendFunction;
  private final boolean takesLocks;

  InterceptorChain(
      @Nullable LockedMethod lockedMethod,
      List<MethodHook> hooks,
      boolean isSuspendFunction,
      boolean takesReceiverFirst) {
    this(lockedMethod, hooks, isSuspendFunction, takesReceiverFirst, null);
  }

  /** For a method that can have rules but no hooks. */
  static InterceptorChain of(@Nullable LockedMethod lockedMethod) {
    return new InterceptorChain(lockedMethod, Collections.emptyList(), false, false);
  }

  /** Stands for several chains, since not all objects of the class are locked alike. */
  static InterceptorChain chosenBy(Function<Object, InterceptorChain> chooser) {
    return new InterceptorChain(null, Collections.emptyList(), false, false, chooser);
  }

  private InterceptorChain(
      @Nullable LockedMethod lockedMethod,
      List<MethodHook> hooks,
      boolean isSuspendFunction,
      boolean takesReceiverFirst,
      @Nullable Function<Object, InterceptorChain> chooser) {
    this.chooser = chooser;
    this.lockedMethod = lockedMethod;
    this.hooks = hooks.toArray(new MethodHook[0]);
    this.isSuspendFunction = isSuspendFunction;
    this.takesReceiverFirst = takesReceiverFirst;
    this.takesLocks = lockedMethod != null || hooks.stream().anyMatch(MethodHook::takesLocks);
  }

  boolean hasOnlyHooks() {
    return lockedMethod == null && hooks.length > 0;
  }

  boolean takesLocks() {
    return takesLocks;
  }

  @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    if (isSuspendFunction && KotlinResumption.isResuming(args[args.length - 1])) {
      return null;
    }
    InterceptedCall call = lockedMethod == null ? null : lockedMethod.enter(self, args);
    for (int i = 0; i < hooks.length && (call == null || !call.skipsBody()); i++) {
      try {
        InterceptedCall inner = hooks[i].enter(self, args);
        call = call == null ? inner : inner == null ? call : new NestedCall(call, inner);
      } catch (Throwable refusal) {
        if (call != null) {
          call.exit(null, refusal);
        }
        throw refusal;
      }
    }
    return call;
  }

  private static final class NestedCall implements InterceptedCall {
    private final InterceptedCall outer;
    private final InterceptedCall inner;

    NestedCall(InterceptedCall outer, InterceptedCall inner) {
      this.outer = outer;
      this.inner = inner;
    }

    @Override
    public boolean skipsBody() {
      return inner.skipsBody();
    }

    @Override
    public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown)
        throws Throwable {
      Object innerResult;
      try {
        innerResult = inner.exit(result, thrown);
      } catch (Throwable failure) {
        outer.exit(null, failure);
        throw failure;
      }
      return outer.exit(innerResult, thrown);
    }

    @Override
    public boolean suppresses(Throwable thrown) {
      return inner.suppresses(thrown) || outer.suppresses(thrown);
    }
  }
}
