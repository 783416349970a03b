package com.acme.wallet;

import com.acme.adopted.BusyException;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.api.RedissonClient;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Two locking aspects, each of which proceeds through another bean. */
@Aspect
public class WalletAspects {
  /** Commits before the lock is released, which is why applications write such helpers. */
  public static class NewTransaction {
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public Object run(ProceedingJoinPoint point) throws Throwable {
      return point.proceed();
    }
  }

  /** Nothing in its own class shows that {@link Audit} is around it. */
  public static class Audited {
    public Object run(ProceedingJoinPoint point) throws Throwable {
      return point.proceed();
    }
  }

  /** Counts the calls that go through {@link Audited}. */
  @Aspect
  public static class Audit {
    static int count;

    @Around("execution(* com.acme.wallet.WalletAspects.Audited.run(..))")
    public Object count(ProceedingJoinPoint point) throws Throwable {
      count++;
      return point.proceed();
    }
  }

  private final RedissonClient redisson;
  private final NewTransaction newTransaction;
  private final Audited audited;

  WalletAspects(RedissonClient redisson, NewTransaction newTransaction, Audited audited) {
    this.redisson = redisson;
    this.newTransaction = newTransaction;
    this.audited = audited;
  }

  @Around("@annotation(com.acme.wallet.Wallet.LockedTransaction)")
  public Object inTransaction(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("wallet");
    if (!lock.tryLock()) {
      throw new BusyException("The aspect is busy");
    }
    try {
      return newTransaction.run(point);
    } finally {
      lock.unlock();
    }
  }

  @Around("@annotation(com.acme.wallet.Wallet.LockedAudit)")
  public Object withAudit(ProceedingJoinPoint point) throws Throwable {
    var lock = redisson.getLock("wallet");
    if (!lock.tryLock()) {
      throw new BusyException("The aspect is busy");
    }
    try {
      return audited.run(point);
    } finally {
      lock.unlock();
    }
  }
}
