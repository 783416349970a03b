package dev.lockweave.transaction;

import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The transaction managers that the application has loaded, in any class loader. No others are
 * asked: searching for one would slow every call, and touching one early could initialize it before
 * the application has configured it.
 */
final class TransactionSources {
  /** Each library's source, by a class whose loading shows that the library is in use. */
  private static final Map<String, Function<Class<?>, TransactionSource>> LIBRARIES =
      new HashMap<>();

  static {
    LIBRARIES.put(SpringTransaction.THREAD_BOUND_MANAGER, SpringTransaction::source);
    LIBRARIES.put(JtaTransaction.NARAYANA, JtaTransaction::narayanaSource);
    LIBRARIES.put(JtaTransaction.ATOMIKOS, JtaTransaction::atomikosSource);
    LIBRARIES.put("javax." + JndiTransactionSource.REGISTRY_TYPE, JndiTransactionSource::new);
    LIBRARIES.put("jakarta." + JndiTransactionSource.REGISTRY_TYPE, JndiTransactionSource::new);
  }

  /** The only strong reference to a source, so that it is collected with its application. */
  private static final ClassValue<TransactionSource> SOURCES =
      new ClassValue<TransactionSource>() {
        @Override
        protected TransactionSource computeValue(Class<?> marker) {
          return Objects.requireNonNull(LIBRARIES.get(marker.getName())).apply(marker);
        }
      };

  private static final List<LoadedLibrary> LOADED = new CopyOnWriteArrayList<>();

  private TransactionSources() {}

  static void classLoaded(String className, @Nullable ClassLoader loader) {
    if (LIBRARIES.containsKey(className)) {
      ClassLoader actual = loader != null ? loader : ClassLoader.getSystemClassLoader();
      LOADED.removeIf(old -> old.loader.get() == null || old.is(className, actual));
      LOADED.add(new LoadedLibrary(className, actual));
    }
  }

  /** A new list of this thread's transactions. There can be two, such as Spring's inside JTA's. */
  static List<Transaction> current() {
    List<Transaction> open = new ArrayList<>(0);
    for (LoadedLibrary library : LOADED) {
      Transaction transaction = library.current();
      if (transaction != null) {
        open.add(transaction);
      }
    }
    Transaction observed = ObservedJtaManagers.currentTransaction();
    if (observed != null && !OpenTransactions.includesJta(open)) {
      open.add(observed);
    }
    return open;
  }

  static @Nullable SpringTransaction currentOfSpring() {
    for (LoadedLibrary library : LOADED) {
      boolean isSpring = library.className.equals(SpringTransaction.THREAD_BOUND_MANAGER);
      Transaction transaction = isSpring ? library.current() : null;
      if (transaction != null) {
        return (SpringTransaction) transaction;
      }
    }
    return null;
  }

  private static final class LoadedLibrary {
    final String className;
    final WeakReference<ClassLoader> loader;
    private final LogThrottle errors = new LogThrottle(Duration.ofMinutes(10));
    private volatile WeakReference<TransactionSource> source = new WeakReference<>(null);

    LoadedLibrary(String className, ClassLoader loader) {
      this.className = className;
      this.loader = new WeakReference<>(loader);
    }

    boolean is(String otherName, ClassLoader otherLoader) {
      return className.equals(otherName) && otherLoader.equals(loader.get());
    }

    @Nullable Transaction current() {
      try {
        TransactionSource known = source();
        return known == null ? null : known.current();
      } catch (ClassNotFoundException | RuntimeException | LinkageError failure) {
        // The next call asks again, because a manager that is still starting can fail once.
        errors.log(
            line -> Log.error(line, failure),
            () -> "A lock could not wait for the transaction of " + className);
        return null;
      }
    }

    private @Nullable TransactionSource source() throws ClassNotFoundException {
      TransactionSource known = source.get();
      ClassLoader live = known == null ? loader.get() : null;
      if (live != null) {
        known = SOURCES.get(Class.forName(className, false, live));
        source = new WeakReference<>(known);
      }
      return known;
    }
  }
}
