package com.acme.transactions;

import dev.lockweave.DistributedLock;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.interceptor.MatchAlwaysTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import reactor.core.publisher.Mono;

/** Uses each kind of scope once. It has no database, whose driver would pin its class loader. */
public class UnloadableApplication extends LockCases implements Callable<String> {
  private boolean heldAtCommit;

  @Override
  @SuppressWarnings("unchecked")
  public String call() throws Exception {
    var factory = new ProxyFactory(new LockedService());
    TransactionManager manager = new Manager();
    factory.addAdvice(
        new TransactionInterceptor(manager, new MatchAlwaysTransactionAttributeSource()));
    ((GenericService<String>) factory.getProxy()).plain(id, Work.NONE);

    var work = new CompletableFuture<String>();
    var result = new LockedService().future(id, work);
    work.complete("held until the commit: ");
    return publish(id, result.join()).block() + heldAtCommit;
  }

  @DistributedLock(name = "k", key = "id")
  private Mono<String> publish(String id, String value) {
    return Mono.just(value);
  }

  private final class Manager extends AbstractPlatformTransactionManager {
    private static final long serialVersionUID = 1L;

    @Override
    protected Object doGetTransaction() {
      return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      heldAtCommit = isHeld();
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
  }
}
