package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the functions in one connection's queries write. If all were taken to, a connection
 * that only reads and never commits would keep its locks for ever.
 */
final class StoredFunctions {
  private static final int MAX_REMEMBERED = 1000;

  private static final String POSTGRES_CAN_TELL =
      "select count(*) from pg_catalog.pg_proc where proname = 'txid_current_if_assigned'";

  /** PostgreSQL gives a transaction its number when it first writes or locks a row. */
  private static final String POSTGRES_HAS_WRITTEN =
      "select count(pg_catalog.txid_current_if_assigned())";

  private static final String MYSQL_MAY_WRITE =
      "select count(*) from information_schema.routines where routine_type = 'FUNCTION'"
          + " and routine_name = ? and sql_data_access not in ('NO SQL', 'READS SQL DATA')";

  private final Map<String, Boolean> mayWriteByName = new HashMap<>();

  /** Before version 10 it cannot, and a query that fails would abort the transaction. */
  private @Nullable Boolean postgresCanTell;

  /** Whether the open transaction, which called these functions, has to be taken as writing. */
  boolean mayHaveWritten(Collection<String> functions, Connection connection) {
    if (functions.isEmpty()) {
      return false;
    }
    ThreadState thread = ThreadState.current();
    boolean before = thread.ignoreStatements;
    thread.ignoreStatements = true;
    try {
      return ask(functions, connection);
    } catch (SQLException | RuntimeException cannotTell) {
      return true;
    } finally {
      thread.ignoreStatements = before;
    }
  }

  private boolean ask(Collection<String> functions, Connection connection) throws SQLException {
    String product = String.valueOf(connection.getMetaData().getDatabaseProductName());
    if (product.equals("Oracle") || product.equals("Microsoft SQL Server")) {
      // These let no function in a query change the rows of its caller's transaction.
      return false;
    }
    if (product.equals("PostgreSQL")) {
      if (postgresCanTell == null) {
        postgresCanTell = countsAny(connection, POSTGRES_CAN_TELL);
      }
      if (postgresCanTell) {
        return countsAny(connection, POSTGRES_HAS_WRITTEN);
      }
    }
    if (mayWriteByName.size() > MAX_REMEMBERED) {
      mayWriteByName.clear();
    }
    for (String function : functions) {
      Boolean mayWrite = mayWriteByName.get(function);
      if (mayWrite == null) {
        mayWrite =
            isMySql(product)
                ? countsAny(connection, MYSQL_MAY_WRITE, function)
                : !isBuiltIn(function, connection.getMetaData());
        mayWriteByName.put(function, mayWrite);
      }
      if (mayWrite) {
        return true;
      }
    }
    return false;
  }

  static boolean isMySql(@Nullable String product) {
    return "MySQL".equals(product) || "MariaDB".equals(product);
  }

  private static boolean isBuiltIn(String function, DatabaseMetaData driver) throws SQLException {
    String all =
        String.join(
            ",",
            "",
            driver.getNumericFunctions(),
            driver.getStringFunctions(),
            driver.getTimeDateFunctions(),
            driver.getSystemFunctions(),
            "");
    return all.replace(" ", "").toLowerCase(Locale.ROOT).contains(',' + function + ',');
  }

  private static boolean countsAny(Connection connection, String sql, String... parameters)
      throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        query.setString(i + 1, parameters[i]);
      }
      try (ResultSet count = query.executeQuery()) {
        return count.next() && count.getLong(1) > 0;
      }
    }
  }
}
