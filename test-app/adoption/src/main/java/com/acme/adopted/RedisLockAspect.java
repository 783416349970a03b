package com.acme.adopted;

import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.api.RedissonClient;

@Aspect
class RedisLockAspect extends LockAspect {
  RedisLockAspect(RedissonClient redisson) {
    super(redisson);
  }

  @Around("@annotation(lock)")
  public Object around(ProceedingJoinPoint point, RedisLock lock) throws Throwable {
    StringBuilder key = new StringBuilder(lock.name());
    for (String expression : lock.keys()) {
      key.append(spel(expression, point));
    }
    return locked(
        point, key.toString(), 0, 0, TimeUnit.SECONDS, "The aspect found " + key + " taken");
  }
}
