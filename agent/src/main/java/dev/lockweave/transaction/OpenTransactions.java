package dev.lockweave.transaction;

import dev.lockweave.host.Log;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the open transactions. It asks only the transaction managers that the application has
 * loaded, whichever class loader has them: to look for one would cost every call, and to touch one
 * early could fix its settings before the application has made them.
 */
public final class OpenTransactions {
  private static final String REGISTRY = "TransactionSynchronizationRegistry";

  /** By the class whose loading shows that the manager is in use. */
  private static final Map<String, Function<Class<?>, Manager>> KINDS = new HashMap<>();

  static {
    KINDS.put(SpringTransaction.THREAD_BOUND, SpringTransaction::manager);
    KINDS.put(
        "com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionImple",
        sign -> jta("com.arjuna.ats.jta.TransactionManager", "transactionManager", sign));
    KINDS.put(
        "com.atomikos.icatch.jta.TransactionManagerImp",
        sign -> jta(sign.getName(), "getTransactionManager", sign));
    KINDS.put("javax.transaction." + REGISTRY, JndiTransactionSource::new);
    KINDS.put("jakarta.transaction." + REGISTRY, JndiTransactionSource::new);
  }

  /** The only strong reference to a manager, so that it goes with its application. */
  private static final ClassValue<Manager> MANAGERS =
      new ClassValue<Manager>() {
        @Override
        protected Manager computeValue(Class<?> sign) {
          return Objects.requireNonNull(KINDS.get(sign.getName())).apply(sign);
        }
      };

  private static final List<Sighting> SIGHTINGS = new CopyOnWriteArrayList<>();

  private OpenTransactions() {}

  /** To be told of every class that is loaded. It loads none of the application's itself. */
  public static void notice(String className, @Nullable ClassLoader loader) {
    if (KINDS.containsKey(className)) {
      ClassLoader finder = loader != null ? loader : ClassLoader.getSystemClassLoader();
      SIGHTINGS.removeIf(old -> old.loader.get() == null || old.is(className, finder));
      SIGHTINGS.add(new Sighting(className, finder));
    }
  }

  /** Those of this thread. There can be two, such as Spring's own inside a container's. */
  public static List<Transaction> ofThread() {
    List<Transaction> open = new ArrayList<>(0);
    for (Sighting sighting : SIGHTINGS) {
      Transaction transaction = sighting.current();
      if (transaction != null) {
        open.add(transaction);
      }
    }
    return open;
  }

  /** Those of a subscriber with this Reactor context. */
  public static List<Transaction> ofSubscriber(Map<Object, Object> context) {
    return context.values().stream()
        .filter(value -> value.getClass().getName().equals(SpringTransaction.REACTIVE_CONTEXT))
        .map(SpringTransaction::in)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  private static Manager jta(String className, String accessor, Class<?> sign) {
    return JtaTransaction.ofManager(
        ReflectiveCalls.method(ReflectiveCalls.type(className, sign), accessor));
  }

  interface Manager {
    @Nullable Transaction current();
  }

  private static final class Sighting {
    final String className;
    final WeakReference<ClassLoader> loader;
    private volatile WeakReference<Manager> manager = new WeakReference<>(null);

    Sighting(String className, ClassLoader loader) {
      this.className = className;
      this.loader = new WeakReference<>(loader);
    }

    boolean is(String otherName, ClassLoader otherLoader) {
      return className.equals(otherName) && otherLoader.equals(loader.get());
    }

    @Nullable Transaction current() {
      try {
        Manager known = manager();
        return known == null ? null : known.current();
      } catch (ClassNotFoundException | RuntimeException | LinkageError unusable) {
        SIGHTINGS.remove(this);
        Log.error("Locks will not wait for the transactions of " + className, unusable);
        return null;
      }
    }

    private @Nullable Manager manager() throws ClassNotFoundException {
      Manager known = manager.get();
      ClassLoader finder = known == null ? loader.get() : null;
      if (finder != null) {
        known = MANAGERS.get(Class.forName(className, false, finder));
        manager = new WeakReference<>(known);
      }
      return known;
    }
  }
}
