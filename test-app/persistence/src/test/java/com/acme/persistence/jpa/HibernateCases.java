package com.acme.persistence.jpa;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.UnitOfWork;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Transaction;

/** The caller uses Hibernate's own API. */
class HibernateCases extends CallersTransactionCases {
  @Override
  protected UnitOfWork begin() {
    Session session = JpaUnit.factory(database).unwrap(SessionFactory.class).openSession();
    return new HibernateUnit(session, session.beginTransaction());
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
