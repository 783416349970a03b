package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.sql.ColumnAssignment;
import dev.lockweave.discovery.sql.ParsedSql;
import dev.lockweave.discovery.sql.SqlTemplate;
import dev.lockweave.discovery.sql.TableAccess;
import dev.lockweave.discovery.trace.ExecutedSql;
import dev.lockweave.discovery.trace.Fingerprint;
import dev.lockweave.discovery.trace.MethodCall;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one executed statement did with one table, with the fingerprints of its values. */
final class RowAccess {
  final ExecutedSql execution;
  final ParsedSql sql;
  final TableAccess table;

  /** The values that the WHERE clause required of each column. */
  final Map<String, Set<Long>> keys = new LinkedHashMap<>();

  private final long[] values;

  /** The slots that hold a literal although the statement binds others: constants of its source. */
  private final BitSet constantSlots;

  private RowAccess(
      ExecutedSql execution,
      ParsedSql sql,
      TableAccess table,
      long[] values,
      BitSet constantSlots) {
    this.execution = execution;
    this.sql = sql;
    this.table = table;
    this.values = values;
    this.constantSlots = constantSlots;
    table.equalities.forEach(
        (column, slots) -> {
          Set<Long> required = slots.stream().map(this::valueAt).collect(Collectors.toSet());
          if (!required.contains(Fingerprint.NONE)) {
            keys.put(column, required);
          }
        });
  }

  static List<RowAccess> of(ExecutedSql execution, SqlTemplate template, ParsedSql sql) {
    List<@Nullable Object> literals = template.values();
    long[] values = new long[literals.size()];
    BitSet constantSlots = new BitSet();
    int bound = 0;
    for (int slot = 0; slot < values.length; slot++) {
      Object literal = literals.get(slot);
      values[slot] = literal == null ? execution.parameter(bound++) : Fingerprint.of(literal);
      constantSlots.set(slot, literal != null);
    }
    if (bound == 0) {
      constantSlots.clear();
    }
    return sql.accesses.stream()
        .map(table -> new RowAccess(execution, sql, table, values, constantSlots))
        .collect(Collectors.toList());
  }

  private long valueAt(int slot) {
    return slot >= 0 && slot < values.length ? values[slot] : Fingerprint.NONE;
  }

  boolean is(TableAccess.Verb verb) {
    return table.verb == verb;
  }

  MethodCall call() {
    return execution.call;
  }

  /** The value, or for a relative assignment the amount. */
  long assigned(String column) {
    ColumnAssignment assignment = table.assignments.get(column);
    return assignment == null ? Fingerprint.NONE : valueAt(assignment.slot);
  }

  boolean assignsConstantTo(String column) {
    ColumnAssignment assignment = table.assignments.get(column);
    return assignment != null && assignment.slot >= 0 && constantSlots.get(assignment.slot);
  }

  boolean assignsAnyOf(Set<Long> wanted) {
    return table.assignments.keySet().stream().map(this::assigned).anyMatch(wanted::contains);
  }

  boolean requires(String column, long value) {
    return keys.getOrDefault(column, Collections.emptySet()).contains(value);
  }

  /** The keys that vary from call to call, unlike {@code deleted = 0}. */
  Map<String, Set<Long>> variableKeys() {
    Map<String, Set<Long>> variable = new LinkedHashMap<>(keys);
    table.equalities.forEach(
        (column, slots) -> {
          if (slots.stream().allMatch(constantSlots::get)) {
            variable.remove(column);
          }
        });
    return variable;
  }

  /** Whether both name a value in common, as an order and its lines do. */
  boolean sharesKeyValueWith(RowAccess other) {
    Set<Long> own = new HashSet<>();
    variableKeys().values().forEach(own::addAll);
    own.remove(0L);
    return other.variableKeys().values().stream().flatMap(Set::stream).anyMatch(own::contains);
  }

  /** Whether the later statement is about a row that this one selected or changed. */
  boolean hasRowOf(RowAccess later) {
    if (!table.table.equals(later.table.table) || execution.foundNothing()) {
      return false;
    }
    boolean anyShared = false;
    boolean anyOther = false;
    boolean anyReturned = false;
    for (Map.Entry<String, Set<Long>> key : later.keys.entrySet()) {
      Set<Long> own = keys.get(key.getKey());
      if (own == null) {
        anyOther = true;
        anyReturned |= key.getValue().stream().anyMatch(execution::returned);
      } else if (Collections.disjoint(own, key.getValue())) {
        return false;
      } else {
        anyShared = true;
      }
    }
    return !anyOther
        || anyReturned
        || execution.hasUnrecordedResults()
        || (anyShared && later.keys.keySet().containsAll(variableKeys().keySet()));
  }

  @SuppressWarnings("ReferenceEquality")
  boolean sharesTransactionWith(RowAccess other) {
    return execution.transaction != null && execution.transaction == other.execution.transaction;
  }

  /** Whether the row locks that this statement took are still held when the other runs. */
  boolean isUncommittedAt(RowAccess later) {
    return execution.transaction != null && execution.transaction.isOpenAt(later.execution);
  }
}
