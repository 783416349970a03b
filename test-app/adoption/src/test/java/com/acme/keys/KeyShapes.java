package com.acme.keys;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.reflect.MethodSignature;
import org.redisson.api.RedissonClient;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** The ways in which aspects build a key, each for an annotation of its own. */
public class KeyShapes {
  @interface Part {}

  @interface Joined {
    String name();
  }

  @interface Expressed {
    String key();

    long seconds();
  }

  @interface Chosen {
    String name();
  }

  @interface Answered {}

  private RedissonClient redisson;

  @Joined(name = "a")
  @Expressed(key = "#id", seconds = 1)
  @Chosen(name = "")
  @Answered
  void annotated(@Part long id) {}

  @Around("@annotation(joined)")
  Object joinsAList(ProceedingJoinPoint point, Joined joined) throws Throwable {
    var parameters = ((MethodSignature) point.getSignature()).getMethod().getParameters();
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i].isAnnotationPresent(Part.class)) {
        parts.add(String.valueOf(point.getArgs()[i]));
      }
    }
    return waitFor("{" + joined.name() + "}" + String.join("-", parts), point);
  }

  @Around("@annotation(expressed)")
  Object evaluatesSpel(ProceedingJoinPoint point, Expressed expressed) throws Throwable {
    String value =
        new SpelExpressionParser().parseExpression(expressed.key()).getValue(String.class);
    var lock = redisson.getLock(point.getSignature().getName() + ":" + value);
    if (!lock.tryLock(expressed.seconds(), TimeUnit.SECONDS)) {
      throw new IllegalStateException();
    }
    try {
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }

  @Around("@annotation(chosen)")
  Object choosesAPrefix(ProceedingJoinPoint point, Chosen chosen) throws Throwable {
    StringBuilder key = new StringBuilder("k");
    if (!chosen.name().isEmpty()) {
      key.append(":").append(chosen.name());
    }
    return waitFor(key.toString(), point);
  }

  @Around("@annotation(Answered)")
  Object answersWhenBusy(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("answered");
    if (!lock.tryLock()) {
      return List.of("busy");
    }
    try {
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }

  private Object waitFor(String key, ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock(key);
    lock.lock();
    try {
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }
}
