package com.acme.bank.checks;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.LockBusyException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** A locked method inside a JTA transaction, with no Spring. */
public abstract class JtaChecks extends Traced {
  private final Teller teller = new Teller();

  /** A {@code TransactionManager} of javax or jakarta, so it is driven by its methods' names. */
  private final Object manager;

  protected JtaChecks(Object manager) {
    this.manager = manager;
  }

  private Object ask(String name, Object... args) throws Exception {
    Method method =
        Arrays.stream(manager.getClass().getMethods())
            .filter(each -> each.getName().equals(name) && each.getParameterCount() == args.length)
            .findAny()
            .orElseThrow(NoSuchMethodException::new);
    return method.invoke(manager, args);
  }

  public void theReleaseWaitsForTheCommitAndASecondCallReenters() throws Exception {
    ask("begin");
    teller.plain(id, () -> step("body"));
    step("between");
    teller.plain(id, () -> step("body"));
    step("returned");
    ask("commit");
    assertSteps("[body] [between] [body] [returned] end");
    teller.plain(id, () -> step("body"));
    assertSteps("[body] end");
  }

  public void aRollbackReleasesTheLockAndFreesADedupe() throws Exception {
    ask("begin");
    teller.plain(id, Work.NONE);
    teller.order(id, Work.NONE);
    assertThatThrownBy(() -> teller.order(id, Work.NONE)).isInstanceOf(LockBusyException.class);
    step("returned");
    ask("rollback");
    teller.order(id, () -> step("again"));
    assertSteps("[returned] again end");
  }

  public void aTransactionThatTheBodyBeginsAndLeavesOpenKeepsTheLock() throws Exception {
    teller.plain(id, () -> ask("begin"));
    step("returned");
    ask("commit");
    assertSteps("[returned] end");
  }

  public void aDoomedTransactionLeavesNothingHeld() throws Exception {
    ask("begin");
    ask("setRollbackOnly");
    teller.plain(id, () -> step("body"));
    teller.order(id, Work.NONE);
    ask("rollback");
    teller.order(id, Work.NONE);
    assertSteps("[body] end");
  }

  public void theLockOfASuspendedTransactionIsNotReentered() throws Exception {
    ask("begin");
    teller.plain(id, Work.NONE);
    Object suspended = ask("suspend");
    assertThatThrownBy(() -> teller.plain(id, Work.NONE)).isInstanceOf(LockBusyException.class);
    ask("resume", suspended);
    teller.plain(id, () -> step("resumed"));
    ask("commit");
    assertSteps("[resumed] end");
  }

  public void aTransactionWhoseLockWasLostIsRolledBack() throws Exception {
    ask("begin");
    teller.plain(id, Work.NONE);
    loseLock();
    assertThatThrownBy(() -> ask("commit"))
        .cause()
        .matches(failure -> failure.getClass().getSimpleName().equals("RollbackException"));
  }
}
