package com.acme.ledger;

import com.acme.adopted.BusyException;
import com.acme.adopted.RedissonConfiguration;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Scanner;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.redisson.api.RedissonClient;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;

/** A bean behind a JDK proxy, whose aspects put a class's name in the key. */
@EnableAspectJAutoProxy
@Import({LedgerNode.DefaultLedger.class, LedgerNode.Aspects.class, RedissonConfiguration.class})
public class LedgerNode {
  /** Its key is the type that declares the called method, which here is the interface. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface BySignature {}

  /** Its key is the bean's own class. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface ByTarget {}

  /** What the proxy implements. */
  public interface Ledger {
    void post();

    void close();
  }

  static class DefaultLedger implements Ledger {
    @Override
    @BySignature
    public void post() {}

    @Override
    @ByTarget
    public void close() {}
  }

  @Aspect
  static class Aspects {
    private final RedissonClient redisson;

    Aspects(RedissonClient redisson) {
      this.redisson = redisson;
    }

    @Around("@annotation(com.acme.ledger.LedgerNode.BySignature)")
    public Object bySignature(ProceedingJoinPoint point) throws Throwable {
      return locked("post:" + point.getSignature().getDeclaringTypeName(), point);
    }

    @Around("@annotation(com.acme.ledger.LedgerNode.ByTarget)")
    public Object byTarget(ProceedingJoinPoint point) throws Throwable {
      return locked("close:" + point.getTarget().getClass().getName(), point);
    }

    private Object locked(String key, ProceedingJoinPoint point) throws Throwable {
      var lock = redisson.getLock(key);
      if (!lock.tryLock()) {
        throw new BusyException("The aspect is busy");
      }
      try {
        return point.proceed();
      } finally {
        lock.unlock();
      }
    }
  }

  /** Makes the call that each line of its input names, and prints the outcome. */
  public static void main(String[] args) {
    try (var context = new AnnotationConfigApplicationContext(LedgerNode.class);
        var input = new Scanner(System.in)) {
      Ledger ledger = context.getBean(Ledger.class);
      while (input.hasNextLine()) {
        Runnable call = input.nextLine().equals("post") ? ledger::post : ledger::close;
        try {
          call.run();
          System.out.println("ran");
        } catch (RuntimeException e) {
          System.out.println(e.getClass().getSimpleName());
        }
      }
    }
  }
}
