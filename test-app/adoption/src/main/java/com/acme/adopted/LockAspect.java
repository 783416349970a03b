package com.acme.adopted;

import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.reflect.MethodSignature;
import org.redisson.api.RedissonClient;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** What the home-made aspects have in common. */
abstract class LockAspect {
  private final RedissonClient redisson;

  LockAspect(RedissonClient redisson) {
    this.redisson = redisson;
  }

  static Object spel(String expression, ProceedingJoinPoint point) {
    var method = ((MethodSignature) point.getSignature()).getMethod();
    var context =
        new MethodBasedEvaluationContext(
            null, method, point.getArgs(), new DefaultParameterNameDiscoverer());
    return new SpelExpressionParser().parseExpression(expression).getValue(context);
  }

  Object locked(
      ProceedingJoinPoint point, String key, long wait, long lease, TimeUnit unit, String message)
      throws Throwable {
    var lock = redisson.getLock(key);
    if (!lock.tryLock(wait, lease == 0 ? -1 : lease, unit)) {
      throw new BusyException(message);
    }
    try {
      return point.proceed();
    } finally {
      if (lock.isHeldByCurrentThread()) {
        lock.unlock();
      }
    }
  }
}
