package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The current thread's JTA transaction, javax or jakarta. A library offers it through a {@code
 * TransactionManager} and a server through a {@code TransactionSynchronizationRegistry}. The two
 * differ only in the names of their methods, and both are called "the manager" here.
 */
final class JtaTransaction implements Transaction {
  static final String NARAYANA =
      "com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionImple";
  static final String ATOMIKOS = "com.atomikos.icatch.jta.TransactionManagerImp";

  // The constants of jakarta.transaction.Status.
  private static final int ACTIVE = 0;
  private static final int MARKED_ROLLBACK = 1;
  private static final int COMMITTED = 3;

  /** Gives null until the manager has started. */
  private final Supplier<@Nullable Object> manager;

  private final Method getStatus;
  private final Method getKey;
  private final Method register;
  private final Method setRollbackOnly;
  private final Map<Object, TransactionListener> listenersByKey;

  private JtaTransaction(
      Supplier<@Nullable Object> manager, Method getStatus, Method getKey, Method register) {
    this.listenersByKey = new ConcurrentHashMap<>();
    this.manager = manager;
    this.getStatus = getStatus;
    this.getKey = getKey;
    this.register = register;
    this.setRollbackOnly = ReflectiveCalls.method(register.getDeclaringClass(), "setRollbackOnly");
  }

  private JtaTransaction(JtaTransaction sameType, Object manager) {
    this.listenersByKey = sameType.listenersByKey;
    this.manager = () -> manager;
    this.getStatus = sameType.getStatus;
    this.getKey = sameType.getKey;
    this.register = sameType.register;
    this.setRollbackOnly = sameType.setRollbackOnly;
  }

  static TransactionSource narayanaSource(Class<?> marker) {
    Class<?> holder = ReflectiveCalls.type("com.arjuna.ats.jta.TransactionManager", marker);
    return managerSource(ReflectiveCalls.method(holder, "transactionManager"));
  }

  static TransactionSource atomikosSource(Class<?> marker) {
    return managerSource(ReflectiveCalls.method(marker, "getTransactionManager"));
  }

  private static TransactionSource managerSource(Method staticGetter) {
    return ofManagerType(
            staticGetter.getReturnType(), () -> ReflectiveCalls.call(staticGetter, null))
        ::ifOpen;
  }

  static JtaTransaction ofManagerType(Class<?> type, Supplier<@Nullable Object> manager) {
    Method getTransaction = ReflectiveCalls.method(type, "getTransaction");
    Method register =
        ReflectiveCalls.method(
            getTransaction.getReturnType(), "registerSynchronization", synchronizationType(type));
    return new JtaTransaction(
        manager, ReflectiveCalls.method(type, "getStatus"), getTransaction, register);
  }

  static TransactionSource registrySource(Class<?> type, Object registry) {
    return new JtaTransaction(
            () -> registry,
            ReflectiveCalls.method(type, "getTransactionStatus"),
            ReflectiveCalls.method(type, "getTransactionKey"),
            ReflectiveCalls.method(
                type, "registerInterposedSynchronization", synchronizationType(type)))
        ::ifOpen;
  }

  private static Class<?> synchronizationType(Class<?> sibling) {
    String name = sibling.getName().replace(sibling.getSimpleName(), "Synchronization");
    return ReflectiveCalls.type(name, sibling);
  }

  /**
   * Checks a transaction that a locked body commits itself, which has no listener to do so. The
   * receiver is a {@code TransactionManager}, a {@code UserTransaction} or a {@code Transaction}.
   */
  static @Nullable InterceptedCall aroundCommit(Object receiver) {
    ThreadState thread = ThreadState.current();
    if (!thread.mayBeInLockedCall() || thread.insideManagedBeginOrCommit) {
      return null;
    }
    try {
      thread.checkCommit(null);
      return thread.enterFramework();
    } catch (RuntimeException refusal) {
      // The manager then rolls back, and throws the exception that JTA prescribes.
      DynamicCalls.call(receiver, "setRollbackOnly");
      return (result, thrown) -> {
        if (thrown != null) {
          thrown.addSuppressed(refusal);
        }
        return result;
      };
    }
  }

  /** The thread's transaction in another manager of the same type, or null. */
  @Nullable Transaction ifOpenIn(Object otherManager) {
    return new JtaTransaction(this, otherManager).ifOpen();
  }

  private @Nullable Transaction ifOpen() {
    try {
      Object started = manager.get();
      Object status = started == null ? null : ReflectiveCalls.get(getStatus, started);
      boolean open = Objects.equals(status, ACTIVE) || Objects.equals(status, MARKED_ROLLBACK);
      return open ? this : null;
    } catch (RuntimeException unmanagedThread) {
      return null;
    }
  }

  @Override
  public @Nullable TransactionListener listener() {
    try {
      return listenersByKey.get(ReflectiveCalls.get(getKey, manager.get()));
    } catch (RuntimeException timedOutJustNow) {
      return null;
    }
  }

  @Override
  public boolean addListener(TransactionListener listener) {
    try {
      Object started = Objects.requireNonNull(manager.get());
      Object key = ReflectiveCalls.get(getKey, started);
      register(listener, key, register.getDeclaringClass().isInstance(key) ? key : started);
      return true;
    } catch (RuntimeException rollingBack) {
      listenersByKey.values().remove(listener);
      return false;
    }
  }

  private void register(TransactionListener listener, Object key, Object transaction) {
    // This keeps the state of the committing thread alive.
    AtomicReference<@Nullable ThreadState> committer = new AtomicReference<>();
    ReflectiveCalls.Callback synchronization =
        (method, args) -> {
          if (method.equals("beforeCompletion")) {
            beforeCommit(listener, transaction);
            ThreadState thread = ThreadState.current();
            thread.committingInJta = listener;
            committer.set(thread);
          } else {
            ThreadState thread = committer.get();
            if (thread != null) {
              thread.committingInJta = null;
            }
            listenersByKey.remove(key);
            listener.await(listener.ended(args[0].equals(COMMITTED)));
          }
          return null;
        };
    listenersByKey.put(key, listener);
    ReflectiveCalls.call(
        register,
        transaction,
        ReflectiveCalls.implement(synchronization, register.getParameterTypes()));
  }

  private void beforeCommit(TransactionListener listener, Object transaction) {
    listener.await(listener.confirmLocks());
    try {
      listener.throwIfCommitRefused();
    } catch (RuntimeException refusal) {
      // JTA guarantees a rollback only for this mark. The exception tells the caller why.
      ReflectiveCalls.call(setRollbackOnly, transaction);
      throw refusal;
    }
  }

  @Override
  public String origin() {
    return "a JTA transaction";
  }
}
