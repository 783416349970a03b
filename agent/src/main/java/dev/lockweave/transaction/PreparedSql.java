package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of one connection's prepared statements, which JDBC has no way to ask for. Most are
 * closed before the next is prepared, so only the others are put into a map.
 */
final class PreparedSql {
  private @Nullable PreparedText newest;
  private @Nullable WeakIdentityMap<PreparedText> longLived;

  void add(Statement statement, String sql) {
    PreparedText previous = newest;
    Statement previousStatement = previous == null ? null : previous.get();
    if (previous != null && previousStatement != null && isOpen(previousStatement)) {
      if (longLived == null) {
        longLived = new WeakIdentityMap<>();
      }
      longLived.put(previousStatement, previous);
    }
    newest = new PreparedText(statement, sql, previous);
  }

  /** Null if the statement was prepared before the agent was attached. */
  @Nullable PreparedText of(Statement statement) {
    PreparedText last = ifNewest(statement);
    return last != null || longLived == null ? last : longLived.get(statement);
  }

  @SuppressWarnings("ReferenceEquality")
  @Nullable PreparedText ifNewest(Statement statement) {
    PreparedText last = newest;
    return last != null && last.get() == statement ? last : null;
  }

  static boolean isOpen(Statement statement) {
    try {
      return !statement.isClosed();
    } catch (SQLException | RuntimeException | AbstractMethodError beforeJdbc4) {
      return true;
    }
  }

  static final class PreparedText extends WeakReference<Statement> {
    final String sql;
    final SqlKind kind;

    @SuppressWarnings("ReferenceEquality") // Comparing the text would cost more than it saves.
    private PreparedText(Statement statement, String sql, @Nullable PreparedText previous) {
      super(statement);
      this.sql = sql;
      this.kind = previous != null && previous.sql == sql ? previous.kind : SqlKind.of(sql);
    }
  }
}
