package dev.lockweave.transaction;

import dev.lockweave.transaction.DatabaseProbe.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the writes that one connection's queries make through functions and views. If all such
 * queries were taken to write, a connection that only reads and never commits would keep its locks
 * for ever. So the database is asked, but only when a lock depends on the answer.
 */
final class HiddenWrites {
  private final DatabaseProbe database;

  // What locked bodies' queries have used since the database was last asked.
  private final Set<String> functions = new HashSet<>();
  private boolean usedView;

  /** MySQL's count of writes before the view was used. A new connection's count is zero. */
  private long writesBeforeView;

  HiddenWrites(DatabaseProbe database) {
    this.database = database;
  }

  /**
   * Notes what a query uses.
   *
   * @param hasRun true if the query is the first that the agent sees on its connection, and so
   *     could be noted only afterwards
   */
  void note(SqlSideEffects query, boolean hasRun, Connection connection) {
    functions.addAll(query.functions);
    try {
      if (!usedView && mayUseView(query, connection)) {
        usedView = true;
        if (!hasRun && database.product(connection) == Product.MYSQL) {
          writesBeforeView = DatabaseProbe.mySqlWriteCount(connection);
        }
      }
    } catch (SQLException | RuntimeException cannotTell) {
      usedView = true;
    }
  }

  /** False on a database that could not say what a view has done. */
  private boolean mayUseView(SqlSideEffects query, Connection connection) throws SQLException {
    if (query.tables.isEmpty()) {
      return false;
    }
    Product product = database.product(connection);
    if (product != Product.MYSQL && !product.isPostgres()) {
      return false;
    }
    // Reading the catalog can begin a snapshot, which a locking read would not have done.
    if (!query.locksRows) {
      database.lookUpViews(query.tables, connection);
    }
    return database.anyMayBeView(query.tables);
  }

  /** Whether the queries that were noted have to be taken as writes. It then forgets them. */
  boolean find(Connection connection) {
    try {
      return (usedView || !functions.isEmpty()) && ask(connection);
    } catch (SQLException | RuntimeException cannotTell) {
      return true;
    } finally {
      clear();
    }
  }

  private boolean ask(Connection connection) throws SQLException {
    Product product = database.product(connection);
    if (product.isPostgres()) {
      return database.postgresHasWritten(connection);
    }
    if (product == Product.MYSQL
        && usedView
        && DatabaseProbe.mySqlWriteCount(connection) != writesBeforeView) {
      return true;
    }
    return product != Product.QUERIES_NEVER_WRITE && database.anyMayWrite(functions, connection);
  }

  void clear() {
    functions.clear();
    usedView = false;
  }
}
