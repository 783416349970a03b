package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.DistributedLock;
import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import dev.lockweave.PreventRepeat;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import io.r2dbc.spi.R2dbcNonTransientResourceException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Publishers in transactions, on R2DBC. */
class ReactiveTransactionCases extends StepTracingCases {
  private static final ConnectionFactory H2 =
      ConnectionFactories.get("r2dbc:h2:mem:///reactive?options=DB_CLOSE_DELAY=-1");
  private static final DatabaseClient DATABASE = DatabaseClient.create(H2);

  static {
    DATABASE.sql("create table entry (id varchar(64))").then().block();
  }

  private final R2dbcTransactionManager manager = new R2dbcTransactionManager(H2);
  private final TransactionalOperator callersTransaction = TransactionalOperator.create(manager);
  private final Service service = proxy(manager);

  ReactiveTransactionCases() {
    manager.addListener(
        new TransactionExecutionListener() {
          @Override
          public void beforeBegin(TransactionExecution transaction) {
            step("begin");
          }

          @Override
          public void beforeCommit(TransactionExecution transaction) {
            step("commit");
          }

          @Override
          public void beforeRollback(TransactionExecution transaction) {
            step("rollback");
          }
        });
  }

  private static Service proxy(ConfigurableTransactionManager manager) {
    var factory = new ProxyFactory(new Service());
    factory.addAdvice(
        new TransactionInterceptor(manager, new AnnotationTransactionAttributeSource()));
    return (Service) factory.getProxy();
  }

  private Mono<Void> body() {
    step("body");
    return DATABASE.sql("insert into entry values ($1)").bind(0, id).then();
  }

  private long rows() {
    var query = DATABASE.sql("select id from entry where id = $1").bind(0, id);
    return query.fetch().all().count().block();
  }

  @Test
  void theLockSurroundsTheTransactionOfEachSubscription() {
    Mono<Void> mono = service.transactional(id, this::body);
    mono.then(mono).block();
    assertSteps("[begin] [body] [commit] [begin] [body] [commit] end");
    service.transactionalFlux(id, this::body).blockLast();
    assertSteps("[begin] [body] [commit] end");
  }

  @Test
  void theReleaseWaitsForACallersTransactionAndASecondCallReenters() {
    callersTransaction
        .transactional(service.plain(id, this::body).then(service.transactional(id, this::body)))
        .block();
    assertSteps("begin [body] [body] [commit] end");
  }

  @Test
  void aCancelledSubscriptionKeepsItsLockUntilItsTransactionHasRolledBack() {
    Sinks.Empty<Void> mayRollBack = Sinks.empty();
    Mono<Void> slowRollback =
        TransactionSynchronizationManager.forCurrentTransaction()
            .doOnNext(
                transaction ->
                    transaction.registerSynchronization(
                        new TransactionSynchronization() {
                          @Override
                          public Mono<Void> beforeCompletion() {
                            return mayRollBack.asMono();
                          }
                        }))
            .then();
    CompletableFuture<Boolean> working = new CompletableFuture<>();
    Mono<Void> endless = Mono.<Void>never().doOnSubscribe(subscription -> working.complete(true));
    Disposable subscription =
        service.transactional(id, () -> slowRollback.then(endless)).subscribe();
    working.join();

    subscription.dispose();

    await().during(Duration.ofMillis(300)).atMost(Duration.ofSeconds(30)).until(this::isHeld);
    mayRollBack.tryEmitEmpty();
    awaitFree();
  }

  @Test
  void theLockOfASuspendedTransactionIsNotReentered() {
    Mono<Void> work = service.plain(id, this::body).then(service.requiresNew(id, this::body));
    assertThatThrownBy(callersTransaction.transactional(work)::block)
        .isInstanceOf(LockBusyException.class);
    assertSteps("begin [body] [rollback] end");
  }

  @Test
  void aTransactionWhoseLockWasLostIsRolledBack() {
    Mono<Void> losing =
        service.transactional(id, () -> body().then(Mono.fromRunnable(this::deleteLock)));
    assertThatThrownBy(losing::block).isInstanceOf(LockLostException.class);
    assertThat(rows()).isZero();
  }

  @Test
  void aLostLockStopsACommitInsideTheBody() {
    Supplier<Mono<Void>> losing =
        () -> callersTransaction.transactional(body().then(Mono.fromRunnable(this::deleteLock)));
    assertThatThrownBy(service.plain(id, losing)::block).isInstanceOf(LockLostException.class);
    assertThat(rows()).isZero();
    service.plain(id, () -> callersTransaction.transactional(body())).block();
    assertThat(rows()).isOne();
  }

  @Test
  void aLostLockStopsACommitThatAnOrdinaryBodyWaitsFor() {
    Mono<Void> losing =
        callersTransaction.transactional(body().then(Mono.fromRunnable(this::deleteLock)));
    assertThatThrownBy(() -> new LockedService().plain(id, losing::block))
        .isInstanceOf(LockLostException.class);
    assertThat(rows()).isZero();
  }

  @Test
  void aCommitThatGetsNoAnswerKeepsADedupe() {
    var closed = new R2dbcNonTransientResourceException("Connection unexpectedly closed");
    Mono<Void> order = proxy(failingAfterTheCommit(closed)).order(id, this::body);
    assertThatThrownBy(order::block).isSameAs(closed);
    assertThatThrownBy(order::block).isInstanceOf(LockBusyException.class);
    assertThat(rows()).isOne();
  }

  @Test
  void aCommitThatTheDatabaseRefusesFreesADedupe() {
    var refusal = new R2dbcNonTransientResourceException("Could not serialize access", "40001");
    Mono<Void> order = proxy(failingAfterTheCommit(refusal)).order(id, Mono::empty);
    assertThatThrownBy(order::block).isSameAs(refusal);
    assertThatThrownBy(order::block).isSameAs(refusal);
  }

  private static R2dbcTransactionManager failingAfterTheCommit(RuntimeException failure) {
    return new R2dbcTransactionManager(H2) {
      @Override
      protected Mono<Void> doCommit(
          TransactionSynchronizationManager synchronization, GenericReactiveTransaction status) {
        return super.doCommit(synchronization, status).then(Mono.error(failure));
      }
    };
  }

  @Test
  void aDedupeIsOneCallThroughTheProxyAndIsFreedByARollback() {
    Mono<Void> order = service.order(id, this::body);
    assertThatThrownBy(
            callersTransaction.transactional(order.then(Mono.error(new ArithmeticException())))
                ::block)
        .isInstanceOf(ArithmeticException.class);
    order.block();
    assertThatThrownBy(order::block).isInstanceOf(LockBusyException.class);
    assertThat(rows()).isOne();
  }

  @Test
  void aDeferredBodyStillRunsInsideItsThreadBoundTransaction() {
    SpringContexts.stepListener = this::step;
    Supplier<Mono<Void>> body =
        () -> {
          step("body");
          return Mono.fromRunnable(() -> step("published"));
        };
    proxy(SpringContexts.MANAGER).transactional(id, body).block();
    assertSteps("[begin] [body] [commit] [published] end");
  }

  /** One method for each way in which a rule can meet a transaction. */
  public static class Service {
    @Transactional
    @DistributedLock(name = "k", key = "id", waitTime = "0")
    public Mono<Void> transactional(String id, Supplier<Mono<Void>> body) {
      return body.get();
    }

    @Transactional
    @DistributedLock(name = "k", key = "id", waitTime = "0")
    public Flux<Void> transactionalFlux(String id, Supplier<Mono<Void>> body) {
      return body.get().flux();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @DistributedLock(name = "k", key = "id", waitTime = "0")
    public Mono<Void> requiresNew(String id, Supplier<Mono<Void>> body) {
      return body.get();
    }

    @DistributedLock(name = "k", key = "id", waitTime = "0")
    public Mono<Void> plain(String id, Supplier<Mono<Void>> body) {
      return body.get();
    }

    @Transactional
    @PreventRepeat(name = "order", key = "id", window = "1h")
    public Mono<Void> order(String id, Supplier<Mono<Void>> body) {
      return body.get();
    }
  }
}
