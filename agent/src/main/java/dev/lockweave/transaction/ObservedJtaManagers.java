package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Supertypes;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The JTA managers that each thread has called. JTA has no standard way to find a manager outside a
 * server, so this is how one is found that {@link TransactionSources} does not know by name.
 */
final class ObservedJtaManagers {
  /** A manager is often reached through a wrapper or two. */
  private static final int MAX_PER_THREAD = 4;

  /** The newest comes first. A list is never changed, and holds only JDK types, to pin nothing. */
  private static final ThreadLocal<@Nullable List<WeakReference<Object>>> MANAGERS =
      new ThreadLocal<>();

  private static final ClassValue<Optional<JtaTransaction>> BY_CLASS =
      new ClassValue<Optional<JtaTransaction>>() {
        @Override
        protected Optional<JtaTransaction> computeValue(Class<?> type) {
          if (isStandardType(type)) {
            return Optional.of(JtaTransaction.ofManagerType(type, () -> null));
          }
          // Wrappers share their interface's value, so a transaction gets one listener.
          return Supertypes.of(type).stream()
              .filter(ObservedJtaManagers::isStandardType)
              .findFirst()
              .flatMap(this::get);
        }
      };

  private ObservedJtaManagers() {}

  private static boolean isStandardType(Class<?> type) {
    return type.getName().matches("(javax|jakarta)\\.transaction\\.TransactionManager");
  }

  @SuppressWarnings("ReferenceEquality")
  static @Nullable InterceptedCall called(Object manager) {
    List<WeakReference<Object>> known = MANAGERS.get();
    for (int i = 0; known != null && i < known.size(); i++) {
      if (known.get(i).get() == manager) {
        return null;
      }
    }
    List<WeakReference<Object>> updated = new ArrayList<>(MAX_PER_THREAD);
    updated.add(new WeakReference<>(manager));
    if (known != null) {
      updated.addAll(known.subList(0, Math.min(known.size(), MAX_PER_THREAD - 1)));
    }
    MANAGERS.set(updated);
    return null;
  }

  /** The thread's transaction in the first of its managers that has one. */
  static @Nullable Transaction currentTransaction() {
    List<WeakReference<Object>> known = MANAGERS.get();
    for (int i = 0; known != null && i < known.size(); i++) {
      Object manager = known.get(i).get();
      Optional<Transaction> open =
          manager == null
              ? Optional.empty()
              : BY_CLASS.get(manager.getClass()).map(jta -> jta.ifOpenIn(manager));
      if (open.isPresent()) {
        return open.get();
      }
    }
    return null;
  }
}
