package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.transaction.JdbcExecution.Operation;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooked methods of JDBC's connections and statements. */
enum JdbcHook implements MethodHook.EntryHandler {
  PREPARE,
  SET_PARAMETER,
  SET_NULL,
  COMMIT,
  SET_AUTO_COMMIT,
  ROLLBACK_OR_CLOSE,
  RETURN_TO_TOMCAT_POOL;

  private static final String STATEMENT = "java.sql.Statement";
  private static final String PREPARED = "java.sql.PreparedStatement";
  private static final String CONNECTION = "java.sql.Connection";

  /**
   * These pools only pass each statement on to the driver, where it is seen. Any other wrapper is
   * hooked too, and is told from the driver anew in each call.
   */
  private static final String[] POOLS = {
    "com.zaxxer.hikari.",
    "org.apache.commons.dbcp",
    "org.apache.tomcat.dbcp.",
    "com.mchange.v2.c3p0.",
    "com.alibaba.druid.pool.",
    "io.agroal.pool.",
    "org.jboss.jca.adapters.jdbc."
  };

  /**
   * Only MySQL's and MariaDB's queries are ever repeated, so no other driver's setters are woven.
   */
  private static final String MYSQL_STATEMENTS =
      "com.mysql.jdbc.PreparedStatement com.mysql.cj.jdbc.ClientPreparedStatement"
          + " org.mariadb.jdbc.BasePrepareStatement org.mariadb.jdbc.BasePreparedStatement";

  static void addTo(LibraryHooks hooks) {
    hooks.add(
        Operation.EXECUTE,
        STATEMENT,
        "execute executeQuery executeUpdate executeLargeUpdate",
        POOLS);
    hooks.add(
        Operation.EXECUTE,
        PREPARED,
        "execute() executeQuery() executeUpdate() executeLargeUpdate()",
        POOLS);
    hooks.add(Operation.ADD_BATCH, STATEMENT, "addBatch", POOLS);
    hooks.add(Operation.ADD_BATCH, PREPARED, "addBatch()", POOLS);
    hooks.add(Operation.EXECUTE_BATCH, STATEMENT, "executeBatch executeLargeBatch", POOLS);
    hooks.add(Operation.CLEAR_BATCH, STATEMENT, "clearBatch", POOLS);
    hooks.add(PREPARE, CONNECTION, "prepareStatement prepareCall", POOLS);
    hooks.add(
        SET_PARAMETER,
        MYSQL_STATEMENTS,
        "setString setNString setBoolean setByte setShort setInt setLong setFloat setDouble"
            + " setBigDecimal setBytes setDate setTime setTimestamp setObject");
    hooks.add(SET_NULL, MYSQL_STATEMENTS, "setNull");
    hooks.add(COMMIT, CONNECTION, "commit()");
    hooks.add(SET_AUTO_COMMIT, CONNECTION, "setAutoCommit");
    hooks.add(ROLLBACK_OR_CLOSE, CONNECTION, "rollback() close() abort");
    hooks.add(
        RETURN_TO_TOMCAT_POOL, "org.apache.tomcat.jdbc.pool.ConnectionPool", "returnConnection");
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws SQLException {
    Object receiver = Objects.requireNonNull(self);
    switch (this) {
      case PREPARE:
        return JdbcCalls.prepare(receiver, args);
      case SET_PARAMETER:
        return SnapshotCheck.parameterSet(receiver, args);
      case SET_NULL:
        return SnapshotCheck.nullSet(receiver, args);
      case COMMIT:
        return JdbcCalls.commit(receiver);
      case SET_AUTO_COMMIT:
        return JdbcCalls.setAutoCommit(receiver, args[0]);
      case ROLLBACK_OR_CLOSE:
        return JdbcCalls.rollBackOrClose(receiver);
      case RETURN_TO_TOMCAT_POOL:
        return JdbcCalls.returnToTomcatPool(args[0]);
    }
    throw new AssertionError(this);
  }
}
