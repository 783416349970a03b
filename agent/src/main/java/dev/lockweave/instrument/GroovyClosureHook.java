package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.LockedMethod;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Locks a Groovy closure or map that has been coerced to an interface. The result is a JDK proxy,
 * and unlike other proxies it has no implementation behind it that could be woven.
 */
final class GroovyClosureHook implements MethodHook {
  private static final Object[] NO_ARGUMENTS = {};

  private final InterceptorChains chains;

  GroovyClosureHook(InterceptorChains chains) {
    this.chains = chains;
  }

  @Override
  public String method() {
    return "org.codehaus.groovy.runtime.ConversionHandler#invoke(Object, Method, Object[])";
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object handler, @Nullable Object[] args)
      throws Throwable {
    Object proxy = args[0];
    Method method = (Method) args[1];
    LockedMethod locked =
        proxy == null || method == null ? null : chains.lockedProxyMethod(proxy.getClass(), method);
    Object[] arguments = (Object[]) args[2];
    return locked == null
        ? null
        : locked.enter(proxy, arguments == null ? NO_ARGUMENTS : arguments);
  }
}
