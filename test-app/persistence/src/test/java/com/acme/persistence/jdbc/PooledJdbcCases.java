package com.acme.persistence.jdbc;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.Database;
import com.acme.persistence.UnitOfWork;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;

/** A pool that hands out connections with auto-commit off, so that nothing announces a begin. */
class PooledJdbcCases extends CallersTransactionCases {
  private static final HikariDataSource POOL = Database.POSTGRES.newPool();

  static {
    POOL.setAutoCommit(false);
  }

  @Override
  protected UnitOfWork begin() throws SQLException {
    return new JdbcUnit(POOL.getConnection());
  }
}
