package com.acme.transactions;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.LockBusyException;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** A locked method inside a JTA transaction, with no Spring. */
abstract class JtaCases extends StepTracingCases {
  private final LockedService service = new LockedService();

  /** A {@code TransactionManager} of javax or jakarta, so it is driven by its methods' names. */
  private final Object manager;

  JtaCases(Object manager) {
    this.manager = manager;
  }

  private Object callManager(String name, Object... args) throws Exception {
    Method method =
        Arrays.stream(manager.getClass().getMethods())
            .filter(each -> each.getName().equals(name) && each.getParameterCount() == args.length)
            .findAny()
            .orElseThrow(NoSuchMethodException::new);
    return method.invoke(manager, args);
  }

  @Test
  void theReleaseWaitsForTheCommitAndASecondCallReenters() throws Exception {
    callManager("begin");
    service.plain(id, () -> step("body"));
    step("between");
    service.plain(id, () -> step("body"));
    step("returned");
    callManager("commit");
    assertSteps("[body] [between] [body] [returned] end");
    service.plain(id, () -> step("body"));
    assertSteps("[body] end");
  }

  @Test
  void aRollbackReleasesTheLockAndFreesADedupe() throws Exception {
    callManager("begin");
    service.plain(id, Work.NONE);
    service.order(id, Work.NONE);
    assertThatThrownBy(() -> service.order(id, Work.NONE)).isInstanceOf(LockBusyException.class);
    step("returned");
    callManager("rollback");
    service.order(id, () -> step("again"));
    assertSteps("[returned] again end");
  }

  @Test
  void aTransactionThatTheBodyBeginsAndLeavesOpenKeepsTheLock() throws Exception {
    service.plain(id, () -> callManager("begin"));
    step("returned");
    callManager("commit");
    assertSteps("[returned] end");
  }

  @Test
  void aRollbackOnlyTransactionLeavesNothingHeld() throws Exception {
    callManager("begin");
    callManager("setRollbackOnly");
    service.plain(id, () -> step("body"));
    service.order(id, Work.NONE);
    callManager("rollback");
    service.order(id, Work.NONE);
    assertSteps("[body] end");
  }

  @Test
  void theLockOfASuspendedTransactionIsNotReentered() throws Exception {
    callManager("begin");
    service.plain(id, Work.NONE);
    Object suspended = callManager("suspend");
    assertThatThrownBy(() -> service.plain(id, Work.NONE)).isInstanceOf(LockBusyException.class);
    callManager("resume", suspended);
    service.plain(id, () -> step("resumed"));
    callManager("commit");
    assertSteps("[resumed] end");
  }

  @Test
  void aTransactionWhoseLockWasLostIsRolledBack() throws Exception {
    callManager("begin");
    service.plain(id, Work.NONE);
    deleteLock();
    assertThatThrownBy(() -> callManager("commit"))
        .cause()
        .matches(failure -> failure.getClass().getSimpleName().equals("RollbackException"));
  }

  @Test
  void aLostLockStopsACommitInsideTheBody() {
    Work body =
        () -> {
          callManager("begin");
          deleteLock();
          callManager("commit");
        };
    assertThatThrownBy(() -> service.plain(id, body)).hasStackTraceContaining("RollbackException");
  }
}
