package com.acme.adopted;

import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.api.RedissonClient;

@Aspect
class RLockAspect extends LockAspect {
  RLockAspect(RedissonClient redisson) {
    super(redisson);
  }

  @Around("@annotation(lock)")
  public Object around(ProceedingJoinPoint point, RLock lock) throws Throwable {
    Object subject = lock.expr();
    if (lock.expr().startsWith("#")) {
      subject = spel(lock.expr(), point);
    } else if (lock.expr().isBlank()) {
      var method = point.getSignature();
      subject =
          method.getDeclaringTypeName() + "." + method.getName() + ":" + Security.currentUserId();
    }
    String key =
        "REDISSON_LOCK:" + (lock.prefix().isBlank() ? "DEFAULT" : lock.prefix()) + ":" + subject;
    return locked(point, key, lock.waitTime(), lock.leaseTime(), lock.unit(), lock.errorMessage());
  }
}
