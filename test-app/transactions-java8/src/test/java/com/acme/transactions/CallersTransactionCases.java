package com.acme.transactions;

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
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A locked method inside a transaction that its caller began. */
class CallersTransactionCases extends SpringTransactionCases {
  @Test
  void theReleaseWaitsForTheCommit() throws Exception {
    SERVICE.unlocked(() -> SERVICE.plain(id, this::body));
    assertSteps("begin [body] [commit] end");
    inTemplate(() -> SERVICE.transactional(id, this::body));
    assertSteps("begin [body] [commit] end");
  }

  @Test
  void theReleaseWaitsForTheRollback() {
    assertThatThrownBy(() -> inTemplate(() -> SERVICE.plain(id, this::failingBody)))
        .isInstanceOf(ArithmeticException.class);
    assertSteps("begin [body] [rollback] end");
  }

  @Test
  void aSecondCallInTheTransactionReenters() {
    inTemplate(
        () -> {
          SERVICE.plain(id, this::body);
          step("between");
          SERVICE.transactional(id, this::body);
          SERVICE.plain(id, () -> SERVICE.requiresNew(id, Work.NONE));
        });
    assertSteps("begin [body] [between] [body] [begin] [commit] [commit] end");
  }

  @Test
  void aLongTransactionDoesNotRetainEveryCall() {
    inTemplate(
        () -> {
          SERVICE.transactional(id, this::body);
          awaitCollected(argumentOf(SERVICE::transactional));
        });
    assertSteps("begin [body] [body] [commit] end");
  }

  @Test
  void aTransactionDoesNotRetainACallWhoseLockIsReleased() {
    inTemplate(
        () -> {
          awaitCollected(argumentOf(SERVICE::read));
          awaitCollected(argumentOf(SERVICE::releasedOnReturn));
        });
    assertRows(2);
  }

  private WeakReference<Work> argumentOf(LockedMethod method) throws Exception {
    Work argument = this::body;
    method.call(id, argument);
    return new WeakReference<>(argument);
  }

  private interface LockedMethod {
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

  @Test
  void aNewTransactionReleasesAtItsOwnCommit() {
    inTemplate(() -> SERVICE.requiresNew(id, this::body));
    assertSteps("begin [begin] [body] [commit] commit end");
    inTemplate(() -> SERVICE.unlockedRequiresNew(() -> SERVICE.plain(id, this::body)));
    assertSteps("begin begin [body] [commit] commit end");
  }

  @Test
  void theLockOfASuspendedTransactionIsNotReentered() {
    inTemplate(
        () -> {
          SERVICE.plain(id, this::body);
          assertThatThrownBy(() -> SERVICE.requiresNew(id, this::body))
              .isInstanceOf(LockBusyException.class);
          assertThatThrownBy(() -> SERVICE.unlockedRequiresNew(() -> SERVICE.plain(id, this::body)))
              .isInstanceOf(LockBusyException.class);
          SERVICE.plain(id, this::body);
        });
    assertRows(2);
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  @Test
  void aCallbackAfterTheCommitCanTakeTheSameLock() {
    inTemplate(
        () -> {
          onCallback("afterCommit", () -> SERVICE.requiresNew(id, this::body));
          SERVICE.plain(id, this::body);
        });
    assertSteps("begin [body] [commit] [begin] [body] [commit] end");
  }

  @Test
  void aCallAfterTheCompletionReleasesOnReturn() {
    Work callback =
        () -> {
          SERVICE.plain(id, () -> step("body"));
          step("returned");
          SERVICE.unlockedRequiresNew(() -> SERVICE.plain(id, () -> step("body")));
          SERVICE.plain(id, () -> step("body"));
        };
    inTemplate(() -> onCallback("afterCompletion", callback));
    assertSteps("begin commit [body] returned begin [body] [commit] [body] end");
    assertThat(TransactionSynchronizationManager.getResourceMap()).isEmpty();
  }

  /** A proxy, because the interface has no default methods in Spring 4 and no adapter in 7. */
  private static void onCallback(String name, Work work) {
    InvocationHandler callbacks =
        (self, method, args) -> {
          if (method.getName().equals(name)) {
            work.run();
          }
          return method.getReturnType() == int.class ? 0 : null;
        };
    Class<?>[] types = {TransactionSynchronization.class};
    TransactionSynchronizationManager.registerSynchronization(
        (TransactionSynchronization)
            Proxy.newProxyInstance(types[0].getClassLoader(), types, callbacks));
  }

  @Test
  void theOtherTypesOfLockPassToTheTransactionToo() throws Exception {
    Work[] calls = {
      () -> SERVICE.fair(id), () -> SERVICE.permit(id), () -> SERVICE.each(id, id + "-2", id + "-3")
    };
    for (Work call : calls) {
      inTemplate(
          () -> {
            call.run();
            call.run();
            assertThatThrownBy(() -> SERVICE.unlockedRequiresNew(call))
                .isInstanceOf(LockBusyException.class);
          });
      call.run();
    }
  }

  @Test
  void releaseOnReturnDoesNotWait() {
    inTemplate(() -> SERVICE.releasedOnReturn(id, this::body));
    assertSteps("begin [body] commit end");
  }

  @Test
  void aReadHoldEndsOnReturnSoThatAWriteCanFollow() {
    inTemplate(
        () -> {
          SERVICE.read(id, this::body);
          SERVICE.write(id, this::body);
          SERVICE.read(id, this::body);
          assertThatThrownBy(() -> SERVICE.unlockedRequiresNew(() -> SERVICE.read(id, this::body)))
              .isInstanceOf(LockBusyException.class);
        });
    assertRows(3);
  }

  @Test
  void aLockLostAfterTheReturnStopsTheCommit() {
    Work work =
        () -> {
          SERVICE.plain(id, this::body);
          deleteLock();
        };
    assertThatThrownBy(() -> inTemplate(work)).isInstanceOf(LockLostException.class);
    assertRows(0);
  }

  @Test
  void aFutureAndATransactionMustBothEnd() {
    CompletableFuture<String> work = new CompletableFuture<>();
    List<CompletableFuture<String>> results = new ArrayList<>();
    inTemplate(() -> results.add(SERVICE.future(id, work)));
    assertSteps("begin [commit] [end]");
    work.complete("done");
    results.get(0).join();
    inTemplate(
        () -> {
          CompletableFuture<String> next = new CompletableFuture<>();
          CompletableFuture<String> result = SERVICE.future(id, next);
          next.complete("done");
          result.join();
          step("joined");
          SERVICE.plain(id, this::body);
        });
    assertSteps("begin [joined] [body] [commit] end");
  }

  @Test
  void aSecondDedupeCallInOneTransactionIsARepeat() {
    inTemplate(
        () -> {
          SERVICE.order(id, this::body);
          assertThatThrownBy(() -> SERVICE.order(id, this::body))
              .isInstanceOf(LockBusyException.class);
        });
    assertRows(1);
  }

  @Test
  void theCallersRollbackFreesADedupe() throws Exception {
    Work work =
        () -> {
          SERVICE.order(id, this::body);
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> inTemplate(work)).isInstanceOf(ArithmeticException.class);
    SERVICE.order(id, this::body);
    assertRows(1);
  }
}
