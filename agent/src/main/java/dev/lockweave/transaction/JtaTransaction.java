package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This thread's JTA transaction, javax or jakarta. A library offers it through a transaction
 * manager, and a server through a synchronization registry; they differ in little but names.
 */
final class JtaTransaction implements Transaction {
  // From the standard's Status.
  private static final int ACTIVE = 0;
  private static final int MARKED_ROLLBACK = 1;
  private static final int COMMITTED = 3;

  private final Supplier<@Nullable Object> service;
  private final Method status;
  private final Method identity;
  private final Method register;
  private final Method setRollbackOnly;
  private final Map<Object, TransactionListener> participants = new ConcurrentHashMap<>();

  private JtaTransaction(
      Supplier<@Nullable Object> service, Method status, Method identity, Method register) {
    this.service = service;
    this.status = status;
    this.identity = identity;
    this.register = register;
    this.setRollbackOnly = ReflectiveCalls.method(register.getDeclaringClass(), "setRollbackOnly");
  }

  /** For the static method that gives a library's manager, or null until that has started. */
  static OpenTransactions.Manager ofManager(Method accessor) {
    Class<?> api = accessor.getReturnType();
    Method current = ReflectiveCalls.method(api, "getTransaction");
    Method register =
        ReflectiveCalls.method(
            current.getReturnType(), "registerSynchronization", synchronization(api));
    return new JtaTransaction(
            () -> ReflectiveCalls.call(accessor, null),
            ReflectiveCalls.method(api, "getStatus"),
            current,
            register)
        ::ifOpen;
  }

  static OpenTransactions.Manager ofRegistry(Class<?> api, Object registry) {
    return new JtaTransaction(
            () -> registry,
            ReflectiveCalls.method(api, "getTransactionStatus"),
            ReflectiveCalls.method(api, "getTransactionKey"),
            ReflectiveCalls.method(api, "registerInterposedSynchronization", synchronization(api)))
        ::ifOpen;
  }

  private static Class<?> synchronization(Class<?> api) {
    return ReflectiveCalls.type(api.getName().replace(api.getSimpleName(), "Synchronization"), api);
  }

  private @Nullable Transaction ifOpen() {
    try {
      Object started = service.get();
      Object now = started == null ? null : ReflectiveCalls.get(status, started);
      return Objects.equals(now, ACTIVE) || Objects.equals(now, MARKED_ROLLBACK) ? this : null;
    } catch (RuntimeException notForThisThread) {
      return null;
    }
  }

  @Override
  public @Nullable TransactionListener participant() {
    try {
      return participants.get(ReflectiveCalls.get(identity, service.get()));
    } catch (RuntimeException timedOutJustNow) {
      return null;
    }
  }

  @Override
  public boolean join(TransactionListener participant) {
    try {
      Object started = Objects.requireNonNull(service.get());
      Object key = ReflectiveCalls.get(identity, started);
      register(participant, key, register.getDeclaringClass().isInstance(key) ? key : started);
      return true;
    } catch (RuntimeException doomed) {
      participants.values().remove(participant);
      return false;
    }
  }

  private void register(TransactionListener participant, Object key, Object transaction) {
    ReflectiveCalls.Callback callbacks =
        (method, args) -> {
          if (method.equals("beforeCompletion")) {
            beforeCommit(participant, transaction);
          } else {
            participants.remove(key);
            participant.await(participant.ended(args[0].equals(COMMITTED)));
          }
          return null;
        };
    participants.put(key, participant);
    ReflectiveCalls.call(
        register, transaction, ReflectiveCalls.implement(callbacks, register.getParameterTypes()));
  }

  private void beforeCommit(TransactionListener participant, Object transaction) {
    participant.await(participant.prepare());
    try {
      participant.veto();
    } catch (RuntimeException veto) {
      // The standard promises a rollback for the mark. The exception tells the caller why.
      ReflectiveCalls.call(setRollbackOnly, transaction);
      throw veto;
    }
  }

  @Override
  public Optional<String> opener() {
    return Optional.empty();
  }
}
