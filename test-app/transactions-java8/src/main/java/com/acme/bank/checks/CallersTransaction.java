package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockLostException;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A locked method inside a transaction that its caller began. */
public class CallersTransaction extends SpringChecks {
  public void theReleaseWaitsForTheCommit() throws Exception {
    TELLER.unlocked(() -> TELLER.plain(id, this::body));
    assertSteps("begin [body] [commit] end");
    inTemplate(() -> TELLER.transactional(id, this::body));
    assertSteps("begin [body] [commit] end");
  }

  public void theReleaseWaitsForTheRollback() {
    assertThatThrownBy(() -> inTemplate(() -> TELLER.plain(id, this::failingBody)))
        .isInstanceOf(ArithmeticException.class);
    assertSteps("begin [body] [rollback] end");
  }

  public void aSecondCallInTheTransactionReenters() {
    inTemplate(
        () -> {
          TELLER.plain(id, this::body);
          step("between");
          TELLER.transactional(id, this::body);
          TELLER.plain(id, () -> TELLER.apart(id, Work.NONE));
        });
    assertSteps("begin [body] [between] [body] [begin] [commit] [commit] end");
  }

  public void aLongTransactionDoesNotKeepEveryCall() {
    inTemplate(
        () -> {
          TELLER.transactional(id, this::body);
          awaitCollected(argumentOf(TELLER::transactional));
        });
    assertSteps("begin [body] [body] [commit] end");
  }

  public void aTransactionDoesNotKeepACallWhoseLockHasGone() {
    inTemplate(
        () -> {
          awaitCollected(argumentOf(TELLER::read));
          awaitCollected(argumentOf(TELLER::brief));
        });
    assertRows(2);
  }

  private WeakReference<Work> argumentOf(Locked method) throws Exception {
    Work argument = this::body;
    method.call(id, argument);
    return new WeakReference<>(argument);
  }

  private interface Locked {
    void call(String id, Work work) throws Exception;
  }

  private static void awaitCollected(WeakReference<?> reference) {
    await()
        .until(
            () -> {
              System.gc();
              return reference.get() == null;
            });
  }

  public void aNewTransactionReleasesAtItsOwnCommit() {
    inTemplate(() -> TELLER.apart(id, this::body));
    assertSteps("begin [begin] [body] [commit] commit end");
    inTemplate(() -> TELLER.unlockedApart(() -> TELLER.plain(id, this::body)));
    assertSteps("begin begin [body] [commit] commit end");
  }

  public void theLockOfASuspendedTransactionIsNotReentered() {
    inTemplate(
        () -> {
          TELLER.plain(id, this::body);
          assertThatThrownBy(() -> TELLER.apart(id, this::body))
              .isInstanceOf(LockBusyException.class);
          assertThatThrownBy(() -> TELLER.unlockedApart(() -> TELLER.plain(id, this::body)))
              .isInstanceOf(LockBusyException.class);
          TELLER.plain(id, this::body);
        });
    assertRows(2);
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  public void aCallbackAfterTheCommitCanTakeTheSameLock() {
    inTemplate(
        () -> {
          afterCommit(() -> TELLER.apart(id, this::body));
          TELLER.plain(id, this::body);
        });
    assertSteps("begin [body] [commit] [begin] [body] [commit] end");
  }

  /** A proxy, because the interface has no default methods in Spring 4 and no adapter in 7. */
  private static void afterCommit(Work work) {
    InvocationHandler callbacks =
        (self, method, args) -> {
          if (method.getName().equals("afterCommit")) {
            work.run();
          }
          return method.getReturnType() == int.class ? 0 : null;
        };
    Class<?>[] types = {TransactionSynchronization.class};
    TransactionSynchronizationManager.registerSynchronization(
        (TransactionSynchronization)
            Proxy.newProxyInstance(types[0].getClassLoader(), types, callbacks));
  }

  public void theOtherTypesOfLockPassToTheTransactionToo() throws Exception {
    Work[] calls = {
      () -> TELLER.fair(id), () -> TELLER.permit(id), () -> TELLER.each(id, id + "-2", id + "-3")
    };
    for (Work call : calls) {
      inTemplate(
          () -> {
            call.run();
            call.run();
            assertThatThrownBy(() -> TELLER.unlockedApart(call))
                .isInstanceOf(LockBusyException.class);
          });
      call.run();
    }
  }

  public void releaseOnReturnDoesNotWait() {
    inTemplate(() -> TELLER.brief(id, this::body));
    assertSteps("begin [body] commit end");
  }

  public void aReadHoldEndsOnReturnSoThatAWriteCanFollow() {
    inTemplate(
        () -> {
          TELLER.read(id, this::body);
          TELLER.write(id, this::body);
          TELLER.read(id, this::body);
          assertThatThrownBy(() -> TELLER.unlockedApart(() -> TELLER.read(id, this::body)))
              .isInstanceOf(LockBusyException.class);
        });
    assertRows(3);
  }

  public void aLockLostAfterTheReturnStopsTheCommit() {
    Work work =
        () -> {
          TELLER.plain(id, this::body);
          loseLock();
        };
    assertThatThrownBy(() -> inTemplate(work)).isInstanceOf(LockLostException.class);
    assertRows(0);
  }

  public void aFutureAndATransactionMustBothEnd() {
    CompletableFuture<String> work = new CompletableFuture<>();
    List<CompletableFuture<String>> results = new ArrayList<>();
    inTemplate(() -> results.add(TELLER.later(id, work)));
    assertSteps("begin [commit] [end]");
    work.complete("done");
    results.get(0).join();
    inTemplate(
        () -> {
          CompletableFuture<String> next = new CompletableFuture<>();
          CompletableFuture<String> result = TELLER.later(id, next);
          next.complete("done");
          result.join();
          step("joined");
          TELLER.plain(id, this::body);
        });
    assertSteps("begin [joined] [body] [commit] end");
  }

  public void aSecondDedupeCallInOneTransactionIsARepeat() {
    inTemplate(
        () -> {
          TELLER.order(id, this::body);
          assertThatThrownBy(() -> TELLER.order(id, this::body))
              .isInstanceOf(LockBusyException.class);
        });
    assertRows(1);
  }

  public void theCallersRollbackFreesADedupe() throws Exception {
    Work work =
        () -> {
          TELLER.order(id, this::body);
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> inTemplate(work)).isInstanceOf(ArithmeticException.class);
    TELLER.order(id, this::body);
    assertRows(1);
  }
}
