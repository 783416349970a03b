package dev.lockweave.instrument;

import dev.lockweave.instrument.match.MethodHook;
import dev.lockweave.invocation.InterceptedCall;
import dev.lockweave.invocation.LockedMethod;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.transaction.SpringInterceptorReader;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes a selected method's locks before Spring begins its transaction, and keeps them until that
 * has ended. Taken in the body alone, they would be awaited with a connection in hand.
 */
final class TransactionHook implements MethodHook {
  private final InterceptorChains gates;

  TransactionHook(InterceptorChains gates) {
    this.gates = gates;
  }

  @Override
  public MethodPattern method() {
    return MethodPattern.parse(
        SpringInterceptorReader.CLASS_NAME + "#invoke(org.aopalliance.intercept.MethodInvocation)");
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    Object interceptor = Objects.requireNonNull(self);
    Object invocation = Objects.requireNonNull(args[0]);
    SpringInterceptorReader spring = SpringInterceptorReader.of(interceptor);
    Object bean = spring.bean(invocation);
    Method method = spring.method(invocation);
    LockedMethod site = bean == null ? null : gates.site(bean.getClass(), method);
    // Around another proxy, keys would read that proxy's empty fields.
    if (bean == null || site == null || spring.isProxy(bean)) {
      return null;
    }
    return site.intercept(
        bean,
        spring.arguments(invocation),
        spring.joins(interceptor, method, bean.getClass()),
        (sameBean, sameArguments) -> spring.repeat(interceptor, invocation));
  }
}
