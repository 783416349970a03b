package dev.lockweave.discovery.trace;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements that one thread has open, with their SQL and parameters. They are few, so a search
 * from the newest is quicker than a map, and calls no {@code hashCode} of a driver's.
 */
@SuppressWarnings("ReferenceEquality")
final class OpenStatements {
  private static final int MAX_STATEMENTS = 32;
  private static final int MAX_PARAMETERS = 512;

  private final List<OpenStatement> statements = new ArrayList<>();

  OpenStatement add(Object statement, @Nullable String sql) {
    remove(statement);
    if (statements.size() == MAX_STATEMENTS) {
      statements.remove(0);
    }
    OpenStatement added = new OpenStatement(statement, sql);
    statements.add(added);
    return added;
  }

  @Nullable OpenStatement find(Object statement) {
    int index = indexOf(statement);
    return index < 0 ? null : statements.get(index);
  }

  void remove(Object statement) {
    int index = indexOf(statement);
    if (index >= 0) {
      statements.remove(index);
    }
  }

  private int indexOf(Object statement) {
    int index = statements.size() - 1;
    while (index >= 0 && statements.get(index).get() != statement) {
      index--;
    }
    return index;
  }

  @Nullable ExecutedSql sourceOf(Object resultSet) {
    for (int i = statements.size() - 1; i >= 0; i--) {
      OpenStatement statement = statements.get(i);
      if (statement.resultSet != null && statement.resultSet.get() == resultSet) {
        return statement.lastExecution;
      }
    }
    return null;
  }

  /**
   * A trace that has been handed over must not change any more, and a thread that goes idle must
   * keep nothing large.
   */
  void forgetTrace() {
    for (OpenStatement statement : statements) {
      statement.lastExecution = null;
      statement.resultSet = null;
      statement.keptSql = null;
      statement.parameters = OpenStatement.NO_PARAMETERS;
    }
  }

  /** Weak, because an application may leave a statement to be closed with its connection. */
  static final class OpenStatement extends WeakReference<Object> {
    private static final long[] NO_PARAMETERS = {};

    /**
     * A statement that is used for many calls has its text kept by the driver, or as a constant.
     */
    private final WeakReference<@Nullable String> sql;

    private @Nullable String keptSql;
    private long[] parameters = NO_PARAMETERS;
    @Nullable ExecutedSql lastExecution;
    @Nullable WeakReference<Object> resultSet;

    private OpenStatement(Object statement, @Nullable String sql) {
      super(statement);
      this.sql = new WeakReference<>(sql);
    }

    /** Null if it was too long to record, or nobody has kept it. */
    @Nullable String sql() {
      return keptSql != null ? keptSql : sql.get();
    }

    /** Keeps the text until the end of the current trace. */
    void keepSql() {
      keptSql = sql.get();
    }

    /** The index is JDBC's, counted from 1. */
    void setParameter(int index, long fingerprint) {
      if (index < 1 || index > MAX_PARAMETERS) {
        return;
      }
      int known = parameters.length;
      if (index > known) {
        parameters = Arrays.copyOf(parameters, index + 3);
        Arrays.fill(parameters, known, parameters.length, Fingerprint.NONE);
      }
      parameters[index - 1] = fingerprint;
    }

    long[] copyOfParameters() {
      return parameters.clone();
    }
  }
}
