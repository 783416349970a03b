package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooked methods of Spring's transaction managers and of JTA. */
enum TransactionManagerHook implements MethodHook.EntryHandler {
  SPRING_BEGIN_OR_COMMIT,
  SPRING_SUSPEND,
  SPRING_RESUME,
  SPRING_BEFORE_COMMIT,
  SPRING_AFTER_COMPLETION,
  SPRING_REACTIVE_CONTEXT,
  SPRING_REACTIVE_BEFORE_COMMIT,
  SPRING_REACTIVE_COMMIT,
  JTA_MANAGER_CALL,
  JTA_COMMIT;

  private static final String SPRING_MANAGER =
      "org.springframework.transaction.support.AbstractPlatformTransactionManager";
  private static final String SPRING_CALLBACKS =
      "org.springframework.transaction.support.TransactionSynchronizationUtils";
  private static final String SPRING_REACTIVE = "org.springframework.transaction.reactive.";
  private static final String JTA_MANAGERS =
      "javax.transaction.TransactionManager jakarta.transaction.TransactionManager";
  private static final String JTA_TRANSACTIONS =
      "javax.transaction.UserTransaction jakarta.transaction.UserTransaction"
          + " javax.transaction.Transaction jakarta.transaction.Transaction";

  /** {@link TransactionSources} finds these managers by their names. */
  private static final String[] KNOWN_MANAGERS = {"com.arjuna.", "com.atomikos."};

  static void addTo(LibraryHooks hooks) {
    hooks.add(SPRING_BEGIN_OR_COMMIT, SPRING_MANAGER, "doBegin doCommit");
    hooks.add(SPRING_SUSPEND, SPRING_MANAGER, "doSuspend");
    hooks.add(SPRING_RESUME, SPRING_MANAGER, "doResume");
    hooks.add(SPRING_BEFORE_COMMIT, SPRING_CALLBACKS, "triggerBeforeCommit");
    hooks.add(SPRING_AFTER_COMPLETION, SPRING_CALLBACKS, "invokeAfterCompletion");
    hooks.add(
        SPRING_REACTIVE_BEFORE_COMMIT,
        SPRING_REACTIVE + "TransactionSynchronizationUtils",
        "triggerBeforeCommit");
    hooks.add(
        SPRING_REACTIVE_CONTEXT,
        SPRING_REACTIVE + "TransactionContextManager",
        "getOrCreateContext createTransactionContext");
    hooks.add(
        SPRING_REACTIVE_COMMIT, SPRING_REACTIVE + "AbstractReactiveTransactionManager", "doCommit");
    hooks.add(JTA_MANAGER_CALL, JTA_MANAGERS, "begin() resume getTransaction()", KNOWN_MANAGERS);
    hooks.add(JTA_COMMIT, JTA_MANAGERS + " " + JTA_TRANSACTIONS, "commit()");
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) {
    switch (this) {
      case SPRING_BEGIN_OR_COMMIT:
        return ThreadState.current().enterFramework();
      case SPRING_SUSPEND:
        return SpringTransaction.aroundSuspend();
      case SPRING_RESUME:
        return SpringTransaction.beforeResume(args[1]);
      case SPRING_BEFORE_COMMIT:
        return SpringTransaction.aroundBeforeCommit(args[0]);
      case SPRING_AFTER_COMPLETION:
        return SpringTransaction.aroundAfterCompletion(args[0]);
      case SPRING_REACTIVE_BEFORE_COMMIT:
        return ReactiveCommits.aroundBeforeCommit(args[1]);
      case SPRING_REACTIVE_CONTEXT:
        return ReactiveCommits.aroundNewContext();
      case SPRING_REACTIVE_COMMIT:
        return ReactiveCommits.aroundCommit();
      case JTA_MANAGER_CALL:
        return ObservedJtaManagers.called(Objects.requireNonNull(self));
      case JTA_COMMIT:
        return JtaTransaction.aroundCommit(Objects.requireNonNull(self));
    }
    throw new AssertionError(this);
  }
}
