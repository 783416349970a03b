package com.acme.bank.app;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** The bank's beans, on the database that the system property {@code database} names. */
@Configuration
@EnableTransactionManagement
public class BankConfiguration {
  @Bean
  DataSource dataSource() {
    return JdbcConnectionPool.create(System.getProperty("database"), "", "");
  }

  /** Its commits are slow, so that a lock which is released before the commit loses money too. */
  @Bean
  PlatformTransactionManager transactionManager(DataSource dataSource) {
    return new DataSourceTransactionManager(dataSource) {
      @Override
      protected void doCommit(DefaultTransactionStatus status) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        super.doCommit(status);
      }
    };
  }

  @Bean
  Accounts accounts(DataSource dataSource) {
    return new Accounts(new JdbcTemplate(dataSource));
  }
}
