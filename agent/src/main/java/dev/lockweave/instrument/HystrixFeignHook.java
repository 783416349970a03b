package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.invocation.LockedMethod;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Locks a call of a Feign client inside the Hystrix command that sends its request. The proxy is
 * the wrong place: it may return a command that has not begun, it returns at a time-out while the
 * request goes on, and a fallback on another thread would wait for its lock.
 */
final class HystrixFeignHook implements MethodHook {
  private final InterceptorChains chains;

  HystrixFeignHook(InterceptorChains chains) {
    this.chains = chains;
  }

  @Override
  public String method() {
    return "feign.hystrix.HystrixInvocationHandler$1#run()";
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object command, @Nullable Object[] none)
      throws Throwable {
    Method called = (Method) InstanceFields.get(command, "val$method");
    Object[] arguments = (Object[]) InstanceFields.get(command, "val$args");
    Object target = InstanceFields.get(InstanceFields.get(command, "this$0"), "target");
    if (called == null || target == null) {
      throw new IllegalStateException("Lockweave does not know this release of feign-hystrix");
    }
    Method getType = ReflectiveAccess.to(ReflectiveCalls.method(target.getClass(), "type"));
    Class<?> client = (Class<?>) ReflectiveCalls.get(getType, target);
    LockedMethod locked = chains.lockedRequest(client, called, resultOfCommand(called));
    return locked == null ? null : locked.enter(null, arguments == null ? none : arguments);
  }

  /** Where the method returns a command, an observable or a future, the command gives its value. */
  private static Class<?> resultOfCommand(Method called) {
    String declared = called.getReturnType().getName();
    return declared.startsWith("rx.")
            || declared.equals("com.netflix.hystrix.HystrixCommand")
            || declared.equals("java.util.concurrent.CompletableFuture")
        ? Object.class
        : called.getReturnType();
  }
}
