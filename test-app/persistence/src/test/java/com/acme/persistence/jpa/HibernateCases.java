package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.UnitOfWork;
import dev.lockweave.LockBusyException;
import jakarta.transaction.Synchronization;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Transaction;
import org.junit.jupiter.api.Test;

/** The caller uses Hibernate's own API. */
class HibernateCases extends CallersTransactionCases {
  @Override
  protected UnitOfWork begin() {
    Session session = JpaUnit.factory(database).unwrap(SessionFactory.class).openSession();
    return new HibernateUnit(session, session.beginTransaction());
  }

  @Test
  void aTransactionThatOnlyReadKeepsNoLock() throws Exception {
    try (UnitOfWork unit = begin()) {
      Locked.run(id, () -> unit.read(id));
      assertThat(isLocked()).isFalse();
      unit.rollback();
    }
  }

  @Test
  void aCallbackAfterTheCommitReentersTheLock() throws Exception {
    AtomicBoolean reentered = new AtomicBoolean();
    try (HibernateUnit unit = (HibernateUnit) begin()) {
      Locked.run(id, () -> unit.deposit(id));
      unit.transaction()
          .registerSynchronization(
              new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                  reentered.set(Locked.isFree(id));
                }
              });
      Locked.dedupe(id, () -> unit.deposit(id));
      unit.commit();
    }
    assertThat(reentered).isTrue();
    assertThat(isLocked()).isFalse();
    // The callback must not have made the commit look like a rollback, which frees a dedupe.
    assertThatThrownBy(() -> Locked.dedupe(id, () -> {})).isInstanceOf(LockBusyException.class);
  }

  @Test
  void theChangesOfAReattachedEntityAreKept() throws Exception {
    Account detached;
    try (HibernateUnit unit = (HibernateUnit) begin()) {
      detached = unit.account(id);
      unit.commit();
    }
    detached.deposit();
    try (HibernateUnit unit = (HibernateUnit) begin()) {
      // Version 7 can only merge.
      boolean canReattach =
          Stream.of(Session.class.getMethods())
              .anyMatch(method -> method.getName().equals("update"));
      Session.class
          .getMethod(canReattach ? "update" : "merge", Object.class)
          .invoke(unit.session(), detached);
      Locked.runWith(id, detached, () -> unit.deposit(id));
      unit.commit();
    }
    assertThat(balance()).isEqualTo(2);
  }

  private record HibernateUnit(Session session, Transaction transaction) implements UnitOfWork {
    @SuppressWarnings("removal") // The older versions have no other way.
    private Account account(long id) {
      return (Account) session.get(Account.class, (Long) id);
    }

    @Override
    public long read(long id) {
      return account(id).getBalance();
    }

    @Override
    public void deposit(long id) {
      account(id).deposit();
    }

    @Override
    public void execute(String sql) {
      session.flush();
      session.doWork(connection -> Database.update(connection, sql));
    }

    @Override
    public void commit() {
      transaction.commit();
    }

    @Override
    public void rollback() {
      transaction.rollback();
    }

    @Override
    public void close() {
      session.close();
    }
  }
}
