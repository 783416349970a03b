package dev.lockweave.scope;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This thread's JTA transaction, through a javax or jakarta synchronization registry. */
final class JtaTransaction implements Transaction {
  // From the standard's Status.
  private static final int ACTIVE = 0;
  private static final int MARKED_ROLLBACK = 1;
  private static final int COMMITTED = 3;

  private static final Object KEY = new Object();

  private final Object registry;
  private final Class<?> synchronization;
  private final Method status;
  private final Method getResource;
  private final Method putResource;
  private final Method register;
  private final Method setRollbackOnly;

  JtaTransaction(Class<?> api, Object registry) {
    this.registry = registry;
    register =
        Arrays.stream(api.getMethods())
            .filter(method -> method.getName().equals("registerInterposedSynchronization"))
            .findAny()
            .orElseThrow(() -> new IllegalStateException(api + " is no JTA registry"));
    synchronization = register.getParameterTypes()[0];
    status = Api.method(api, "getTransactionStatus");
    getResource = Api.method(api, "getResource", Object.class);
    putResource = Api.method(api, "putResource", Object.class, Object.class);
    setRollbackOnly = Api.method(api, "setRollbackOnly");
  }

  @Nullable Transaction ifOpen() {
    try {
      int now = (Integer) Api.get(status, registry);
      return now == ACTIVE || now == MARKED_ROLLBACK ? this : null;
    } catch (RuntimeException notStarted) {
      return null;
    }
  }

  @Override
  public @Nullable Participant participant() {
    try {
      return (Participant) Api.call(getResource, registry, KEY);
    } catch (RuntimeException timedOutJustNow) {
      return null;
    }
  }

  @Override
  public boolean join(Participant participant) {
    Api.Callback callbacks =
        (method, args) -> {
          if (method.equals("beforeCompletion")) {
            beforeCommit(participant);
          } else {
            participant.await(participant.ended(args[0].equals(COMMITTED)));
          }
          return null;
        };
    try {
      Api.call(register, registry, Api.implement(callbacks, synchronization));
      Api.call(putResource, registry, KEY, participant);
      return true;
    } catch (RuntimeException doomed) {
      return false;
    }
  }

  private void beforeCommit(Participant participant) {
    participant.await(participant.prepare());
    try {
      participant.veto();
    } catch (RuntimeException veto) {
      // The standard promises a rollback for the mark. The exception tells the caller why.
      Api.call(setRollbackOnly, registry);
      throw veto;
    }
  }

  @Override
  public Optional<String> opener() {
    return Optional.empty();
  }
}
