package com.acme.wallet;

import com.baomidou.lock.annotation.Lock4j;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** A service whose aspects do more than lock. */
public class Wallet {
  /** Its aspect runs the method in a transaction of its own. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface LockedTransaction {}

  /** Its aspect runs the method through a bean that a pointcut wraps in more advice. */
  @Retention(RetentionPolicy.RUNTIME)
  public @interface LockedAudit {}

  private final JdbcTemplate database;

  public Wallet(DataSource dataSource) {
    database = new JdbcTemplate(dataSource);
    database.execute("create table wallet as select 100 balance");
  }

  @LockedTransaction
  public void withdrawAndFail() {
    database.update("update wallet set balance = balance - 30");
    throw new IllegalStateException("declined");
  }

  /** Spring's transaction is outside the aspect, so the agent meets the call there first. */
  @Transactional
  @LockedAudit
  public void close() {}

  @Lock4j(name = "statement", acquireTimeout = 0)
  public void printStatement() {}

  public int balance() {
    return database.queryForObject("select balance from wallet", Integer.class);
  }
}
