package dev.lockweave.transaction;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The questions that the agent asks a database on one of the application's connections. Answers
 * about the schema are remembered. No query here may fail on a working PostgreSQL, because that
 * would abort the application's transaction.
 */
final class DatabaseProbe {
  private static final int MAX_REMEMBERED = 1000;
  private static final String POSTGRES_HAS_TXID_FUNCTION =
      "select proname from pg_catalog.pg_proc where proname = 'txid_current_if_assigned'";

  /** PostgreSQL gives a transaction its number when it first writes or locks a row. */
  private static final String POSTGRES_TXID =
      "select 1 where pg_catalog.txid_current_if_assigned() is not null";

  /** The same for version 9, where it takes longer. */
  private static final String POSTGRES_TXID_LOCK =
      "select 1 from pg_catalog.pg_locks where pid = pg_catalog.pg_backend_pid()"
          + " and locktype = 'transactionid'";

  private static final String MYSQL_WRITING_FUNCTION =
      "select routine_name from information_schema.routines where routine_type = 'FUNCTION'"
          + " and routine_name = ? and sql_data_access not in ('NO SQL', 'READS SQL DATA')";

  /** The counters include the statements inside stored functions, and need no privilege. */
  private static final String MYSQL_WRITE_COUNTERS =
      "show session status where variable_name in ('Com_insert', 'Com_insert_select',"
          + " 'Com_replace', 'Com_replace_select', 'Com_update', 'Com_update_multi',"
          + " 'Com_delete', 'Com_delete_multi')";

  private static final String VIEWS_NAMED =
      "select lower(table_name) from information_schema.views where lower(table_name) in ";

  /** A table with row security calls its policies' functions, as a view calls its own. */
  private static final String POSTGRES_VIEWS_NAMED =
      "select lower(relname) from pg_catalog.pg_class where (relkind = 'v' or relrowsecurity)"
          + " and lower(relname) in ";

  private final Map<String, Boolean> mayWriteByFunction = new HashMap<>();
  private final Map<String, Boolean> isViewByName = new HashMap<>();
  private @Nullable Product product;

  /** The kinds of database that have to be asked in different ways. */
  enum Product {
    POSTGRES,
    POSTGRES_9,
    MYSQL,
    /** No function in a query can change the rows of its caller's transaction. */
    QUERIES_NEVER_WRITE,
    OTHER;

    boolean isPostgres() {
      return this == POSTGRES || this == POSTGRES_9;
    }
  }

  Product product(Connection connection) throws SQLException {
    if (product == null) {
      product = identify(connection);
    }
    return product;
  }

  private static Product identify(Connection connection) throws SQLException {
    DatabaseMetaData database = connection.getMetaData();
    switch (String.valueOf(database.getDatabaseProductName())) {
      case "PostgreSQL":
        // Other databases use this driver too, and do not have all of PostgreSQL's catalog.
        if (!query(connection, POSTGRES_HAS_TXID_FUNCTION).isEmpty()) {
          return Product.POSTGRES;
        }
        return database.getDatabaseMajorVersion() == 9 ? Product.POSTGRES_9 : Product.OTHER;
      case "MySQL":
      case "MariaDB":
        return Product.MYSQL;
      case "Oracle":
      case "Microsoft SQL Server":
        return Product.QUERIES_NEVER_WRITE;
      default:
        return Product.OTHER;
    }
  }

  boolean postgresHasWritten(Connection connection) throws SQLException {
    String sql = product(connection) == Product.POSTGRES ? POSTGRES_TXID : POSTGRES_TXID_LOCK;
    return !query(connection, sql).isEmpty();
  }

  /** How many statements that change rows this MySQL session has run so far. */
  static long mySqlWriteCount(Connection connection) throws SQLException {
    return query(connection, MYSQL_WRITE_COUNTERS).stream().mapToLong(Long::parseLong).sum();
  }

  /** Goes by how MySQL's functions are declared, and elsewhere by the driver's built-in ones. */
  boolean anyMayWrite(Collection<String> functions, Connection connection) throws SQLException {
    forgetIfFull(mayWriteByFunction);
    for (String function : functions) {
      Boolean mayWrite = mayWriteByFunction.get(function);
      if (mayWrite == null) {
        mayWrite =
            product(connection) == Product.MYSQL
                ? !query(connection, MYSQL_WRITING_FUNCTION, function).isEmpty()
                : !isBuiltIn(function, connection.getMetaData());
        mayWriteByFunction.put(function, mayWrite);
      }
      if (mayWrite) {
        return true;
      }
    }
    return false;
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

  /** Finds out which of these names are views, in any schema, unless that is known already. */
  void lookUpViews(Collection<String> names, Connection connection) throws SQLException {
    forgetIfFull(isViewByName);
    String[] unknown =
        names.stream().filter(name -> !isViewByName.containsKey(name)).toArray(String[]::new);
    if (unknown.length > 0) {
      String marks = String.join(", ", Collections.nCopies(unknown.length, "?"));
      String sql = product(connection) == Product.POSTGRES ? POSTGRES_VIEWS_NAMED : VIEWS_NAMED;
      List<String> views = query(connection, sql + "(" + marks + ")", unknown);
      for (String name : unknown) {
        isViewByName.put(name, views.contains(name));
      }
    }
  }

  /** A name that has not been looked up counts as a view. */
  boolean anyMayBeView(Collection<String> names) {
    return names.stream().anyMatch(name -> isViewByName.getOrDefault(name, true));
  }

  private static void forgetIfFull(Map<String, Boolean> answers) {
    if (answers.size() > MAX_REMEMBERED) {
      answers.clear();
    }
  }

  /** Returns the last column of each row. The agent's hooks do not count the query. */
  private static List<String> query(Connection connection, String sql, String... parameters)
      throws SQLException {
    ThreadState thread = ThreadState.current();
    boolean before = thread.ignoreStatements;
    thread.ignoreStatements = true;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          values.add(rows.getString(rows.getMetaData().getColumnCount()));
        }
      }
      return values;
    } finally {
      thread.ignoreStatements = before;
    }
  }
}
