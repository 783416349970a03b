package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one execution of SQL that {@linkplain SqlKind#beginsOrEnds begins or ends} a transaction.
 */
final class TransactionStatements {
  private final List<String> statements;
  private final JdbcConnection driver;
  private final Connection live;
  private final ThreadState thread;

  TransactionStatements(String sql, JdbcConnection driver, Connection live, ThreadState thread) {
    this.statements =
        SqlKind.of(sql) == SqlKind.SCRIPT
            ? SqlScript.statementsOf(sql)
            : Collections.singletonList(sql);
    this.driver = driver;
    this.live = live;
    this.thread = thread;
  }

  /** Throws if the SQL has a commit that is refused. None of its statements has run by then. */
  void checkBefore() throws SQLException {
    boolean inTransaction = driver.isInTransaction(live);
    for (String statement : statements) {
      SqlKind kind = SqlKind.ofFirstWords(statement);
      TwoPhaseStatement twoPhase = TwoPhaseStatement.parse(statement);
      if (kind == SqlKind.WRITE && inTransaction) {
        driver.ran(kind, thread, null);
      } else if (kind == SqlKind.COMMIT) {
        driver.beforeCommit(thread);
      } else if (kind == SqlKind.ROLLBACK) {
        return;
      } else if (twoPhase != null) {
        twoPhase.checkBefore(driver, live, thread);
      }
    }
  }

  void recordOutcome(@Nullable Throwable thrown) throws SQLException {
    if (thrown == null) {
      for (String statement : statements) {
        recordSuccess(statement);
      }
    } else if (statements.size() == 1) {
      recordFailure(statements.get(0), thrown);
    } else if (driver.isInTransaction(live)) {
      // Any part of the script may have run.
      driver.ran(SqlKind.WRITE, thread, null);
    }
  }

  private void recordSuccess(String statement) throws SQLException {
    SqlKind kind = SqlKind.ofFirstWords(statement);
    TwoPhaseStatement twoPhase = TwoPhaseStatement.parse(statement);
    LockedBody body = thread.body;
    if (twoPhase != null) {
      twoPhase.succeeded(driver, live, thread);
    } else if (kind == SqlKind.BEGIN) {
      driver.begunWithSql();
    } else if (kind == SqlKind.COMMIT || kind == SqlKind.ROLLBACK) {
      driver.end(kind == SqlKind.COMMIT);
    } else if (kind.touchesTables() && driver.isInTransaction(live)) {
      driver.ran(kind, thread, thread.bodyNeedingFreshData());
      if (kind == SqlKind.READ && body != null) {
        driver.noteSideEffects(statement, true, live, body);
      }
    }
  }

  private void recordFailure(String statement, Throwable thrown) {
    TwoPhaseStatement twoPhase = TwoPhaseStatement.parse(statement);
    if (twoPhase != null) {
      twoPhase.failed(driver, live, thrown, thread);
    } else if (SqlKind.ofFirstWords(statement) != SqlKind.BEGIN) {
      driver.end(false);
    }
  }
}
