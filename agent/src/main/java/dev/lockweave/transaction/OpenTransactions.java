package dev.lockweave.transaction;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the open transactions of a thread or of a reactive subscriber. */
public final class OpenTransactions {
  private OpenTransactions() {}

  /** To be called for every class that is loaded. It loads none of the application's itself. */
  public static void classLoaded(String className, @Nullable ClassLoader loader) {
    TransactionSources.classLoaded(className, loader);
  }

  /** Those of Spring and JTA come first, because only they can be suspended. */
  public static List<Transaction> ofThread() {
    return of(ThreadState.current());
  }

  static List<Transaction> of(ThreadState thread) {
    List<Transaction> open = TransactionSources.current();
    // Under JTA the transaction manager ends the work, and no connection or session sees a commit.
    if (!thread.transactions.isEmpty() && !includesJta(open)) {
      for (LocalTransaction transaction : thread.transactions) {
        if (transaction.isVisibleToNewCalls()) {
          open.add(transaction);
        }
      }
    }
    return open;
  }

  static boolean includesJta(List<Transaction> transactions) {
    return transactions.stream().anyMatch(JtaTransaction.class::isInstance);
  }

  /** Those of a subscriber with this Reactor context. */
  public static List<Transaction> ofSubscriber(Map<Object, Object> context) {
    return context.values().stream()
        .filter(value -> value.getClass().getName().equals(SpringTransaction.REACTIVE_CONTEXT))
        .map(SpringTransaction::ofReactiveContext)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }
}
