package dev.lockweave.discovery.analysis;

import dev.lockweave.discovery.sql.ParsedSql;
import dev.lockweave.discovery.sql.TableAccess.Verb;
import dev.lockweave.discovery.trace.ExecutedSql;
import dev.lockweave.discovery.trace.MethodCall;
import dev.lockweave.discovery.trace.TracedTransaction;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises what already keeps a read and its write safe from other nodes, in one trace. */
final class Safeguards {
  static final String SERIALIZABLE = "the transaction is serializable";

  private static final Pattern VERSION_COLUMN =
      Pattern.compile("(\\w+_)?(version|ver|revision|rev)|rowversion|optlock|xmin|ora_rowscn");

  private final List<RowAccess> accesses;
  private final Map<ExecutedSql, ParsedSql> statements;
  private final Map<String, String> enforcedLocks;

  /**
   * @param enforcedLocks the name of an enforced rule, by each method that it selects
   */
  Safeguards(
      List<RowAccess> accesses,
      Map<ExecutedSql, ParsedSql> statements,
      Map<String, String> enforcedLocks) {
    this.accesses = accesses;
    this.statements = statements;
    this.enforcedLocks = enforcedLocks;
  }

  /** The name of the enforced rule under which both statements ran, if there is one. */
  @Nullable String enforcedLock(ReadWritePair pair) {
    for (MethodCall call = pair.span; call != null; call = call.caller) {
      String name = enforcedLocks.get(call.method.declaration.toString());
      if (name != null) {
        return name;
      }
    }
    return null;
  }

  /** Returns null if the pair is a race. */
  @Nullable String whySafe(ReadWritePair pair) {
    String rule = enforcedLock(pair);
    if (rule != null) {
      return "the enforced rule '" + rule + "' covers it";
    } else if (pair.write.table.handlesConflict()) {
      return "the insert deals with a row that is already there";
    } else if (!pair.claimsValue && isConditional(pair.write, pair.read)) {
      return "the update has a condition or a version in its WHERE";
    } else if (isSerializable(pair)) {
      return SERIALIZABLE;
    } else if (ranBefore(pair.read, sql -> sql.takesAdvisoryLock)) {
      return "it holds a lock of the database's own";
    }
    for (RowAccess other : accesses) {
      if (locksRowsOf(other, pair)) {
        return other.is(Verb.SELECT)
            ? "it reads FOR UPDATE"
            : "an earlier update in its transaction has locked the row";
      } else if (checksVersionFor(other, pair)) {
        return "its transaction checks the version of a related row";
      }
    }
    return null;
  }

  /** Whether the WHERE clause fails once another call has made the same update. */
  private static boolean isConditional(RowAccess update, RowAccess read) {
    for (String column : update.table.conditionColumns) {
      // Some mappers write the key back with the rest of the row.
      boolean isKey =
          update.requires(column, update.assigned(column))
              && (update.table.conditionColumns.size() == 1 || read.keys.containsKey(column))
              && !Objects.requireNonNull(update.table.assignments.get(column)).isRelative;
      if ((update.table.assignments.containsKey(column) && !isKey)
          || (VERSION_COLUMN.matcher(column).matches() && !read.keys.containsKey(column))) {
        return true;
      }
    }
    return false;
  }

  private boolean isSerializable(ReadWritePair pair) {
    TracedTransaction transaction = pair.read.execution.transaction;
    return transaction != null
        && pair.read.sharesTransactionWith(pair.write)
        && (Objects.equals(transaction.isolation, Connection.TRANSACTION_SERIALIZABLE)
            || ranBefore(pair.read, sql -> sql.setsSerializable));
  }

  private boolean ranBefore(RowAccess read, Predicate<ParsedSql> wanted) {
    return statements.entrySet().stream()
        .filter(entry -> entry.getKey().position <= read.execution.position)
        .anyMatch(entry -> wanted.test(entry.getValue()));
  }

  /** A lock on a row that is not there stops nobody, and one under auto-commit ends at once. */
  private static boolean locksRowsOf(RowAccess other, ReadWritePair pair) {
    boolean locks = other.is(Verb.UPDATE) || (other.is(Verb.SELECT) && other.sql.locksRows);
    if (!locks
        || other.execution.position > pair.read.execution.position
        || other.execution.foundNothing()
        || !other.isUncommittedAt(pair.write)) {
      return false;
    }
    if (other.table.table.equals(pair.table())) {
      return other.equals(pair.read) || other.hasRowOf(pair.read);
    }
    return other.sharesKeyValueWith(pair.read)
        || (other.is(Verb.SELECT) && other.variableKeys().isEmpty());
  }

  private static boolean checksVersionFor(RowAccess other, ReadWritePair pair) {
    return other.is(Verb.UPDATE)
        && !other.table.table.equals(pair.table())
        && other.sharesTransactionWith(pair.write)
        && other.sharesKeyValueWith(pair.read)
        && other.table.conditionColumns.stream()
            .anyMatch(column -> VERSION_COLUMN.matcher(column).matches());
  }
}
