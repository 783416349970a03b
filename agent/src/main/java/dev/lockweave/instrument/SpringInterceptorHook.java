package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.LockedMethod;
import dev.lockweave.transaction.SpringInterceptorReader;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes a selected method's locks before Spring begins its transaction, and keeps them until that
 * has ended. Taken in the body alone, they would be awaited with a connection in hand.
 */
final class SpringInterceptorHook implements MethodHook {
  private final InterceptorChains chains;

  SpringInterceptorHook(InterceptorChains chains) {
    this.chains = chains;
  }

  @Override
  public String method() {
    return SpringInterceptorReader.CLASS_NAME
        + "#invoke(org.aopalliance.intercept.MethodInvocation)";
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    Object interceptor = Objects.requireNonNull(self);
    Object invocation = Objects.requireNonNull(args[0]);
    SpringInterceptorReader spring = SpringInterceptorReader.of(interceptor);
    Object bean = spring.bean(invocation);
    Method method = spring.method(invocation);
    LockedMethod locked = bean == null ? null : chains.lockedMethod(bean.getClass(), method);
    // Around another proxy, keys would read that proxy's empty fields.
    if (bean == null || locked == null || spring.isProxy(bean)) {
      return null;
    }
    return locked.enterAtTransaction(
        bean,
        spring.arguments(invocation),
        spring.joins(interceptor, method, bean.getClass()),
        (sameBean, sameArguments) -> spring.repeat(interceptor, invocation));
  }
}
