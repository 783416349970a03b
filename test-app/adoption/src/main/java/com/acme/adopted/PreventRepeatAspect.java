package com.acme.adopted;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.api.RedissonClient;

@Aspect
class PreventRepeatAspect extends LockAspect {
  PreventRepeatAspect(RedissonClient redisson) {
    super(redisson);
  }

  @Around("@annotation(repeat)")
  public Object around(ProceedingJoinPoint point, PreventRepeat repeat) throws Throwable {
    var method = point.getSignature();
    Object subject =
        repeat.key().isBlank() ? Arrays.hashCode(point.getArgs()) : spel(repeat.key(), point);
    String key =
        "prevent:" + method.getDeclaringTypeName() + ":" + method.getName() + ":" + subject;
    return locked(
        point, key, repeat.waitTime(), repeat.leaseTime(), TimeUnit.SECONDS, repeat.message());
  }
}
