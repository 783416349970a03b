package com.acme.shapes;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.aspectj.lang.ProceedingJoinPoint;
import org.redisson.api.RedissonClient;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.expression.Expression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/** The ways in which aspects are written. Each public method is the advice of one. */
public class AspectShapes {
  /** What every aspect here is for. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface Guarded {}

  /** An argument. */
  public static class Order {
    private String tenant;

    public void setTenant(String tenant) {
      this.tenant = tenant;
    }
  }

  /** Stands for a mapper, whose implementation is generated. */
  interface AuditLog {
    int insert(String entry);
  }

  interface Body {
    Object run() throws Throwable;
  }

  @Component
  static class LockService {
    RedissonClient redisson;

    Object locked(String key, Body body) throws Throwable {
      var lock = redisson.getLock(key);
      lock.lock();
      try {
        return body.run();
      } finally {
        lock.unlock();
      }
    }
  }

  @Transactional
  static class TransactionService {
    Object run(Body body) throws Throwable {
      return body.run();
    }
  }

  private static final ThreadLocal<String> CURRENT_KEY = new ThreadLocal<>();

  private final Map<String, Expression> expressions = new ConcurrentHashMap<>();
  private final List<String> history = new ArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private final long[] callsByHour = new long[24];
  private RedissonClient redisson;
  private LockService locks;
  private TransactionService transactions;
  private TransactionTemplate template;
  private AuditLog auditLog;

  @Guarded
  void guarded(Order order) {}

  public Object throughAPlainBean(ProceedingJoinPoint point) throws Throwable {
    return locks.locked("k", point::proceed);
  }

  public Object logsAndRethrows(ProceedingJoinPoint point) throws Throwable {
    Object result = null;
    try {
      result = locks.locked("k", () -> point.proceed());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(getClass()).error("failed", e);
      throw e;
    }
    return result;
  }

  public Object cachesItsExpressions(ProceedingJoinPoint point) throws Throwable {
    Expression key = expressions.computeIfAbsent("1", new SpelExpressionParser()::parseExpression);
    Order scratch = new Order();
    scratch.setTenant("its own object");
    if (point.getArgs().length == 0) {
      throw new IllegalArgumentException("no key");
    }
    return locks.locked("k" + key.getValue(), point::proceed);
  }

  public Object unlocksAfterTheCommit(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("k");
    while (!lock.tryLock()) {
      Thread.sleep(10);
    }
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            lock.unlock();
          }
        });
    return point.proceed(point.getArgs());
  }

  public Object triesThreeTimes(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("k");
    for (int attempt = 0; attempt < 3; attempt++) {
      if (lock.tryLock()) {
        try {
          return point.proceed();
        } finally {
          lock.unlock();
        }
      }
    }
    throw new UnsupportedOperationException("busy");
  }

  public Object keepsTheAnswerInAFlag(ProceedingJoinPoint point) throws Throwable {
    Boolean answer = redisson.getBucket("k").setIfAbsent("1");
    boolean locked = answer != null && answer;
    if (!locked) {
      return "busy";
    }
    try {
      return point.proceed();
    } finally {
      redisson.getBucket("k").delete();
    }
  }

  public Object sortsItsKeysAndAnswersInAHelper(ProceedingJoinPoint point) throws Throwable {
    List<String> keys = new ArrayList<>(List.of("" + point.getArgs()[0]));
    Collections.sort(keys);
    var lock = redisson.getLock(keys.toString());
    refuseUnless(lock.tryLock());
    try {
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }

  public Object answersAStranger(ProceedingJoinPoint point) throws Throwable {
    return CURRENT_KEY.get() == null ? "forbidden" : locks.locked("k", point::proceed);
  }

  public Object checksAPermissionUnderTheLock(ProceedingJoinPoint point) throws Throwable {
    return locks.locked(
        "k",
        () -> {
          if (CURRENT_KEY.get() == null) {
            throw new SecurityException();
          }
          return point.proceed();
        });
  }

  public Object checksInAHelperUnderTheLock(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("k");
    lock.lock();
    try {
      refuseUnless(CURRENT_KEY.get() != null && point.getTarget() != null);
      return point.proceed();
    } finally {
      lock.unlock();
    }
  }

  public Object answersFromACache(ProceedingJoinPoint point) throws Throwable {
    Object cached = redisson.getBucket("cache").get();
    if (cached != null) {
      return cached;
    }
    return locks.locked("k", point::proceed);
  }

  public Object evictsACache(ProceedingJoinPoint point) throws Throwable {
    redisson.getBucket("cache").delete();
    return locks.locked("k", point::proceed);
  }

  public Object removesFromAnArgument(ProceedingJoinPoint point) throws Throwable {
    ((Map<?, ?>) point.getArgs()[0]).remove("tenant");
    return point.proceed();
  }

  public Object removesFromTheResult(ProceedingJoinPoint point) throws Throwable {
    Object result = locks.locked("k", point::proceed);
    ((Map<?, ?>) result).remove("secret");
    return result;
  }

  public Object fillsInAnArgumentAndItsOwn(ProceedingJoinPoint point) throws Throwable {
    new Order().setTenant("its own object");
    ((Order) point.getArgs()[0]).setTenant("acme");
    return point.proceed();
  }

  public Object fillsInByReflection(ProceedingJoinPoint point) throws Throwable {
    ReflectionUtils.setField(Order.class.getDeclaredField("tenant"), point.getArgs()[0], "acme");
    return point.proceed();
  }

  public Object countsInAnArray(ProceedingJoinPoint point) throws Throwable {
    callsByHour[0]++;
    return point.proceed();
  }

  private static void refuseUnless(boolean allowed) {
    if (!allowed) {
      throw new SecurityException();
    }
  }

  public Object throughATransactionalBean(ProceedingJoinPoint point) throws Throwable {
    return transactions.run(point::proceed);
  }

  public Object throughTwoCallbacks(ProceedingJoinPoint point) throws Throwable {
    Body body = () -> point.proceed();
    return locks.locked("k", () -> transactions.run(body));
  }

  public Object inAStream(ProceedingJoinPoint point) {
    return List.of(1, 2).stream()
        .map(
            attempt -> {
              try {
                return point.proceed();
              } catch (Throwable e) {
                return null;
              }
            })
        .toList();
  }

  public Object inATransactionTemplate(ProceedingJoinPoint point) {
    return template.execute(status -> point.getTarget());
  }

  public Object writesARow(ProceedingJoinPoint point) throws Throwable {
    auditLog.insert("called");
    return point.proceed();
  }

  public Object counts(ProceedingJoinPoint point) throws Throwable {
    calls.incrementAndGet();
    return point.proceed();
  }

  public Object keepsAHistory(ProceedingJoinPoint point) throws Throwable {
    history.add("called");
    return point.proceed();
  }

  public Object setsAThreadLocal(ProceedingJoinPoint point) throws Throwable {
    CURRENT_KEY.set("k");
    return point.proceed();
  }

  public Object setsTheLogContext(ProceedingJoinPoint point) throws Throwable {
    MDC.put("lock", "k");
    return point.proceed();
  }

  public Object fillsInAnArgument(ProceedingJoinPoint point) throws Throwable {
    ((Order) point.getArgs()[0]).setTenant("acme");
    return point.proceed();
  }

  public Object swapsAnArgument(ProceedingJoinPoint point) throws Throwable {
    Object[] arguments = point.getArgs();
    arguments[0] = null;
    return point.proceed(arguments);
  }

  public Object wrapsTheResult(ProceedingJoinPoint point) throws Throwable {
    return List.of(point.proceed());
  }

  public Object replacesANullResult(ProceedingJoinPoint point) throws Throwable {
    Object result = point.proceed();
    return result == null ? "none" : result;
  }

  public Object wrapsExceptions(ProceedingJoinPoint point) {
    try {
      return point.proceed();
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  public Object retries(ProceedingJoinPoint point) throws Throwable {
    while (true) {
      try {
        return point.proceed();
      } catch (IllegalStateException conflict) {
        Thread.sleep(10);
      }
    }
  }

  public Object checksAPermission(ProceedingJoinPoint point) throws Throwable {
    if (CURRENT_KEY.get() == null) {
      throw new SecurityException();
    }
    return locks.locked("k", point::proceed);
  }

  public Object neverUnlocks(ProceedingJoinPoint point) throws Throwable {
    return redisson.getLock("k").tryLock(0, 5, TimeUnit.SECONDS) ? point.proceed() : null;
  }
}
