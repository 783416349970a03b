package dev.lockweave.bench;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** A transactional call that no rule selects, on a transaction manager that does nothing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class TransactionCostBenchmark {
  private final LongSupplier service;

  public TransactionCostBenchmark() {
    var attributes = new MatchAlwaysTransactionAttributeSource();
    var proxies = new ProxyFactory(new Counter());
    proxies.addAdvice(
        new TransactionInterceptor((TransactionManager) new NoOpTransactionManager(), attributes));
    service = (LongSupplier) proxies.getProxy();
  }

  @Benchmark
  public long call() {
    return service.getAsLong();
  }

  static final class Counter implements LongSupplier {
    private long count;

    @Override
    public long getAsLong() {
      return count++;
    }
  }

  private static final class NoOpTransactionManager extends AbstractPlatformTransactionManager {
    @Override
    protected Object doGetTransaction() {
      return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {}

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }
}
