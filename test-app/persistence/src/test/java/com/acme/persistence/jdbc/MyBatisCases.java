package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.UnitOfWork;
import org.apache.ibatis.annotations.CacheNamespace;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.Test;

/** MyBatis with its batch executor, which writes only at the commit. */
class MyBatisCases extends CallersTransactionCases {
  interface Accounts {
    @Select("select balance from account where id = #{id}")
    long balance(long id);

    @Update("update account set balance = #{balance} where id = #{id}")
    void setBalance(@Param("id") long id, @Param("balance") long balance);
  }

  @CacheNamespace
  interface CachedAccounts {
    @Select("select balance from account where id = #{id}")
    long balance(long id);
  }

  private static final SqlSessionFactory POSTGRES = factory(Database.POSTGRES);

  private static SqlSessionFactory factory(Database database) {
    Configuration configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), database.pool()));
    configuration.addMapper(Accounts.class);
    configuration.addMapper(CachedAccounts.class);
    return new SqlSessionFactoryBuilder().build(configuration);
  }

  @Override
  protected UnitOfWork begin() {
    return new MyBatisUnit(POSTGRES.openSession(ExecutorType.BATCH));
  }

  @Test
  void aQueryThatTheSessionHasCachedRunsAgain() throws Exception {
    try (MyBatisUnit unit = new MyBatisUnit(POSTGRES.openSession())) {
      unit.read(id);
      anotherNodeDeposits(10);
      assertThat(unit.read(id)).isZero();
      Locked.run(id, () -> unit.deposit(id));
      assertThat(isLocked()).isTrue();
      unit.commit();
    }
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void theSharedCacheIsNotReadUnderALock() throws Exception {
    assertThat(cachedBalance()).isZero();
    anotherNodeDeposits(10);
    assertThat(cachedBalance()).isZero();
    Locked.run(id, () -> assertThat(cachedBalance()).isEqualTo(10));
  }

  private long cachedBalance() {
    try (SqlSession session = POSTGRES.openSession()) {
      return session.getMapper(CachedAccounts.class).balance(id);
    }
  }

  @Test
  void aSnapshotOnMariaDbStopsTheCommit() throws Exception {
    Database.MARIADB.update("insert into account (id, balance, daily) values (" + id + ", 0, 0)");
    try (MyBatisUnit unit =
        new MyBatisUnit(factory(Database.MARIADB).openSession(ExecutorType.BATCH))) {
      unit.read(id);
      Database.MARIADB.update("update account set balance = 10 where id = " + id);
      assertNamesTheMethodToLock(
          catchThrowable(() -> Locked.run(id, () -> unit.deposit(id))),
          "aSnapshotOnMariaDbStopsTheCommit");
    }
    assertThat(Database.MARIADB.query("select balance from account where id = " + id))
        .isEqualTo(10);
  }

  private record MyBatisUnit(SqlSession session) implements UnitOfWork {
    @Override
    public long read(long id) {
      return session.getMapper(Accounts.class).balance(id);
    }

    @Override
    public void deposit(long id) {
      session.getMapper(Accounts.class).setBalance(id, read(id) + 1);
    }

    @Override
    public void execute(String sql) throws Exception {
      session.flushStatements();
      Database.update(session.getConnection(), sql);
    }

    @Override
    public void commit() {
      session.commit();
    }

    @Override
    public void rollback() {
      session.rollback();
    }

    @Override
    public void close() {
      session.close();
    }
  }
}
