package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.trace.ArgumentValues;
import dev.lockweave.discovery.trace.MethodCall;
import dev.lockweave.discovery.trace.TracedTransaction;
import dev.lockweave.discovery.trace.WatchedMethod;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The evidence, over all calls, that one method races on one {@link ReadWritePair#subject}. */
public final class RacingMethod {
  private static final int MAX_STATEMENT_PAIRS = 3;

  public final WatchedMethod method;
  public final String table;

  /**
   * The columns whose values it checks for before it writes them; null if it updates what it read.
   */
  final @Nullable Set<String> claimedColumns;

  final Set<String> writtenColumns = new HashSet<>();

  /** The columns by which its updates pick their rows. */
  final Set<String> updateKeyColumns = new HashSet<>();

  private final Map<String, KeyCandidates> keys = new LinkedHashMap<>();
  private final Set<List<String>> statements = new LinkedHashSet<>();
  private final Set<String> duplicatedColumns = new TreeSet<>();
  private RaceKind kind;
  private long calls;
  private boolean reliesOnDefaultIsolation = true;

  RacingMethod(WatchedMethod method, ReadWritePair first) {
    this.method = method;
    this.table = first.table();
    this.kind = first.kind;
    this.claimedColumns = first.claimsValue ? new TreeSet<>(first.rowKey.keySet()) : null;
    first.rowKey.keySet().forEach(column -> keys.put(column, new KeyCandidates(column)));
    if (first.claimsValue) {
      duplicatedColumns.addAll(first.rowKey.keySet());
    }
    if (first.claimsValue && kind == RaceKind.NEXT_ID) {
      String max = first.read.table.maxColumn();
      duplicatedColumns.add(
          max != null ? max : Objects.requireNonNull(first.read.table.descendingColumn()));
    }
  }

  /**
   * @param relatedWrites the call's other updates of the table, whose rows change with these
   */
  void addCall(MethodCall call, List<ReadWritePair> pairs, List<RowAccess> relatedWrites) {
    calls++;
    for (ReadWritePair pair : pairs) {
      kind = pair.kind.compareTo(kind) < 0 ? pair.kind : kind;
      if (statements.size() < MAX_STATEMENT_PAIRS) {
        statements.add(Arrays.asList(pair.read.sql.text, pair.write.sql.text));
      }
      writtenColumns.addAll(pair.write.table.assignments.keySet());
      updateKeyColumns.addAll(pair.write.keys.keySet());
      keys.keySet().retainAll(pair.rowKey.keySet());
      TracedTransaction transaction = pair.read.execution.transaction;
      reliesOnDefaultIsolation &=
          transaction != null
              && transaction.isolation == null
              && pair.read.sharesTransactionWith(pair.write);
    }
    ArgumentValues arguments = call.arguments;
    if (arguments != null) {
      keys.forEach(
          (column, candidates) -> {
            Set<Long> values = new LinkedHashSet<>();
            pairs.forEach(pair -> values.addAll(valuesOf(column, pair.rowKey)));
            relatedWrites.stream()
                .map(write -> valuesOf(column, write.keys))
                .filter(rows -> rows.size() == 1)
                .flatMap(Set::stream)
                .filter(value -> !arguments.pathsTo(value).isEmpty())
                .forEach(values::add);
            candidates.addCall(values, arguments);
          });
    }
  }

  private static Set<Long> valuesOf(String column, Map<String, Set<Long>> key) {
    return key.getOrDefault(column, Collections.emptySet());
  }

  /** The columns for which the arguments have given the value in every call. */
  Set<String> columnsWithKey() {
    Set<String> columns = new TreeSet<>(keys.keySet());
    columns.removeIf(column -> key(column).expressions().isEmpty());
    if (columns.stream().anyMatch(column -> key(column).isConvincing())) {
      columns.removeIf(column -> !key(column).isConvincing());
    }
    return columns;
  }

  Set<String> rowKeyColumns() {
    return keys.keySet();
  }

  KeyCandidates key(String column) {
    return Objects.requireNonNull(keys.get(column));
  }

  /** The columns in which the race would make two rows agree; none if it loses an update. */
  public Set<String> duplicatedColumns() {
    return duplicatedColumns;
  }

  public RaceKind kind() {
    return kind;
  }

  public long calls() {
    return calls;
  }

  /** Each is a read and the write that depended on it. */
  public Set<List<String>> statements() {
    return statements;
  }

  /** Whether it would be safe if the pool's connections were serializable. */
  boolean reliesOnDefaultIsolation() {
    return reliesOnDefaultIsolation;
  }

  /** Whether the two could spoil each other's work, and so must take the same lock. */
  boolean conflictsWith(RacingMethod other) {
    return table.equals(other.table)
        && Objects.equals(claimedColumns, other.claimedColumns)
        && (claimedColumns != null || !Collections.disjoint(writtenColumns, other.writtenColumns));
  }
}
