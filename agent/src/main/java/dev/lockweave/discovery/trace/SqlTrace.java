package dev.lockweave.discovery.trace;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The statements that one thread ran inside its outermost watched call, in order. */
public final class SqlTrace {
  /** A unit stands for about 50 bytes, so all the traces together hold about 5 MB at most. */
  private static final int MAX_UNITS_OF_ALL_TRACES = 100_000;

  private static final int MAX_UNITS = 20_000;
  private static final int UNITS_PER_STATEMENT = 16;
  private static final int CHARACTERS_PER_UNIT = 20;

  private final List<ExecutedSql> statements = new ArrayList<>();
  private final IdentityHashMap<Object, TracedTransaction> openTransactions =
      new IdentityHashMap<>(2);
  private final AtomicInteger unitsOfAllTraces;
  private final RecordingBudget budget;
  private int units;
  private boolean isFull;

  SqlTrace(AtomicInteger unitsOfAllTraces, RecordingBudget budget) {
    this.unitsOfAllTraces = unitsOfAllTraces;
    this.budget = budget;
  }

  static int unitsOf(String sql) {
    return sql.length() / CHARACTERS_PER_UNIT;
  }

  /** Half of the memory is kept for rare methods, which busy ones must not crowd out. */
  static boolean canBegin(AtomicInteger unitsOfAllTraces, RecordingBudget budget) {
    return budget.isLeft()
        && (budget.isOfRareMethod() || unitsOfAllTraces.get() < MAX_UNITS_OF_ALL_TRACES / 2);
  }

  /** A copy, since the thread of a call that has not ended may be adding to them. */
  public List<ExecutedSql> statements() {
    List<ExecutedSql> copy = new ArrayList<>(statements);
    copy.removeIf(Objects::isNull);
    return copy;
  }

  boolean isEmpty() {
    return statements.isEmpty();
  }

  /** Counts memory and time. Once this has returned false, the trace takes nothing more. */
  boolean reserve(int more) {
    isFull |= units + more > MAX_UNITS || unitsOfAllTraces.get() + more > MAX_UNITS_OF_ALL_TRACES;
    if (!isFull) {
      units += more;
      unitsOfAllTraces.addAndGet(more);
      budget.spend(more);
    }
    return !isFull;
  }

  /** Gives back memory, but not time. */
  void release(int fewer) {
    int released = Math.min(units, fewer);
    units -= released;
    unitsOfAllTraces.addAndGet(-released);
  }

  void releaseAll() {
    release(units);
  }

  boolean isFull() {
    return isFull;
  }

  @Nullable ExecutedSql add(
      String sql, long[] parameters, MethodCall call, @Nullable TracedTransaction transaction) {
    if (!reserve(UNITS_PER_STATEMENT + parameters.length + unitsOf(sql))) {
      return null;
    }
    ExecutedSql statement = new ExecutedSql(sql, parameters, call, transaction, statements.size());
    statements.add(statement);
    return statement;
  }

  TracedTransaction transactionOf(Object connection, @Nullable Integer isolation) {
    return openTransactions.computeIfAbsent(connection, key -> new TracedTransaction(isolation));
  }

  void endTransactionOf(Object connection) {
    TracedTransaction transaction = openTransactions.remove(connection);
    if (transaction != null) {
      transaction.endAt(statements.size());
    }
  }

  boolean hasOpenTransaction() {
    return !openTransactions.isEmpty();
  }
}
