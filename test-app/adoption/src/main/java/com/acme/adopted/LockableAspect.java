package com.acme.adopted;

import java.lang.annotation.Annotation;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Pointcut;
import org.aspectj.lang.reflect.MethodSignature;
import org.redisson.api.RedissonClient;

@Aspect
class LockableAspect {
  private final RedissonClient redisson;

  LockableAspect(RedissonClient redisson) {
    this.redisson = redisson;
  }

  @Pointcut("@annotation(com.acme.adopted.Lockable)")
  void lockable() {}

  @Around("lockable()")
  public Object around(ProceedingJoinPoint point) throws Throwable {
    var method = ((MethodSignature) point.getSignature()).getMethod();
    StringBuilder key =
        new StringBuilder("lock:").append(method.getAnnotation(Lockable.class).value());
    Annotation[][] annotations = method.getParameterAnnotations();
    for (int i = 0; i < annotations.length; i++) {
      for (Annotation annotation : annotations[i]) {
        if (annotation instanceof LockKey) {
          key.append(':').append(point.getArgs()[i]);
        }
      }
    }
    var lock = redisson.getLock(key.toString());
    if (!lock.tryLock(0, 600, TimeUnit.SECONDS)) {
      throw new BusyException("Try again");
    }
    try {
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }
}
