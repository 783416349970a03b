package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A step of a two-phase commit that the application writes as SQL: PostgreSQL's {@code PREPARE
 * TRANSACTION} and its sequels, or MySQL's {@code XA} statements.
 */
final class TwoPhaseStatement {
  private static final Pattern FORM =
      Pattern.compile(
          "(?is)(xa\\s+(?:start|begin|end|prepare|commit|rollback)|prepare\\s+transaction"
              + "|(?:commit|rollback)\\s+prepared)\\b\\s*(.*?)(\\s+one\\s+phase)?[\\s;]*");

  private final String command;
  private final String name;
  private final boolean isOnePhase;

  private TwoPhaseStatement(Matcher form) {
    this.command = form.group(1).toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    this.name = form.group(2);
    this.isOnePhase = form.group(3) != null;
  }

  /** Null for any other statement. */
  static @Nullable TwoPhaseStatement parse(String sql) {
    Matcher form = FORM.matcher(sql).region(SqlKind.skipComments(sql, 0), sql.length());
    return form.matches() ? new TwoPhaseStatement(form) : null;
  }

  /** Throws if the transaction must not commit. A second phase is never refused. */
  void checkBefore(JdbcConnection driver, Connection live, ThreadState thread) throws SQLException {
    if (!prepares() && !isOnePhase) {
      return;
    }
    try {
      driver.beforeCommit(thread);
    } catch (SQLException refusal) {
      if (command.startsWith("xa")) {
        // MySQL has not accepted the ordinary rollback.
        try (Statement statement = live.createStatement()) {
          statement.execute("XA ROLLBACK " + name);
        } catch (SQLException alsoFailed) {
          refusal.addSuppressed(alsoFailed);
        }
      }
      throw refusal;
    }
  }

  private boolean prepares() {
    return command.equals("xa prepare") || command.equals("prepare transaction");
  }

  void succeeded(JdbcConnection driver, Connection live, ThreadState thread) {
    if (command.equals("xa start") || command.equals("xa begin")) {
      driver.begunWithSql();
    } else if (prepares()) {
      XaBranch.preparedWithSql(branchId(live), driver, live, thread);
      driver.end(true);
    } else if (!command.equals("xa end")) {
      XaBranch branch = XaBranch.find(branchId(live));
      (branch != null ? branch : driver).end(command.contains("commit"));
    }
  }

  /** After any other failure the database keeps the transaction, so the lock stays too. */
  void failed(JdbcConnection driver, Connection live, Throwable thrown, ThreadState thread) {
    String state = thrown instanceof SQLException ? ((SQLException) thrown).getSQLState() : null;
    // These are PostgreSQL's and MySQL's states for a name that they do not know.
    XaBranch gone =
        "42704".equals(state) || "XAE04".equals(state) ? XaBranch.find(branchId(live)) : null;
    if (command.equals("prepare transaction")) {
      // PostgreSQL has rolled it back.
      driver.end(false);
    } else if (gone != null) {
      // An earlier try may have committed it without an answer.
      gone.commitUnanswered(thread);
      gone.end(false);
    }
  }

  /** One name may stand for a branch in each database, and a parameter for any name. */
  private String branchId(Connection live) {
    return JdbcUrls.withoutCredentials(live)
        + ' '
        + (name.startsWith("?") ? "on " + System.identityHashCode(live) : name);
  }
}
