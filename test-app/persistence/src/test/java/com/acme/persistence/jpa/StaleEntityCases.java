package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.Locked;
import dev.lockweave.LockException;
import jakarta.persistence.OptimisticLockException;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** An entity is loaded before the lock, and another node then changes its row. */
class StaleEntityCases extends OpenSessionCases {
  private Account staleAccount() throws SQLException {
    Account account = unit.account(id);
    anotherNodeDeposits(10);
    return account;
  }

  private void assertCommitsEleven() throws SQLException {
    unit.commit();
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void anEntityThatIsFoundAgain() throws Exception {
    staleAccount();
    Locked.run(id, () -> unit.deposit(id));
    assertCommitsEleven();
  }

  @Test
  void anEntityThatAQueryReturns() throws Exception {
    staleAccount();
    var query =
        unit.entities().createQuery("select a from Account a where a.id = :id", Account.class);
    Locked.run(id, () -> query.setParameter("id", id).getSingleResult().deposit());
    assertCommitsEleven();
  }

  @Test
  void anEntityThatIsPassedIn() throws Exception {
    Account account = staleAccount();
    Locked.runWith(id, account, account::deposit);
    assertCommitsEleven();
  }

  @Test
  void aProxyThatIsPassedInAList() throws Exception {
    Account proxy = unit.entities().getReference(Account.class, id);
    proxy.getBalance();
    anotherNodeDeposits(10);
    Locked.runWith(id, List.of(proxy), proxy::deposit);
    assertCommitsEleven();
  }

  @Test
  void anEntityWhoseOwnMethodIsLocked() throws Exception {
    staleAccount().depositUnderLock();
    assertCommitsEleven();
  }

  @Test
  void anEntityThatAnArgumentRefersTo() throws Exception {
    Entry entry = unit.entities().find(Entry.class, insertEntry());
    anotherNodeDeposits(10);
    Locked.runWith(id, entry, () -> entry.getAccount().deposit());
    assertCommitsEleven();
  }

  @Test
  void anEntityFromAnEarlierSessionsCache() throws Exception {
    assertThat(staleAccount().getEntries().size()).isZero();
    insertEntry();
    end();
    begin();
    Locked.run(
        id,
        () -> {
          Account account = unit.account(id);
          assertThat(account.getEntries().size()).isEqualTo(1);
          account.getEntries().add(new Entry(nextId(), account));
          account.deposit();
        });
    assertCommitsEleven();
    assertThat(database.query("select count(*) from entry where account_id = " + id)).isEqualTo(2);
  }

  private long cachedBalance() {
    var query = unit.entities().createNamedQuery("cachedBalance", Long.class);
    return query.setParameter("id", id).getSingleResult();
  }

  @Test
  void aCachedQueryResult() throws Exception {
    assertThat(cachedBalance()).isZero();
    anotherNodeDeposits(10);
    Locked.run(id, () -> assertThat(cachedBalance()).isEqualTo(10));
  }

  @Test
  void anUncommittedQueryResultIsNotCached() throws Exception {
    Locked.run(
        id,
        () -> {
          unit.execute("update account set balance = 99 where id = " + id);
          assertThat(cachedBalance()).isEqualTo(99);
        });
    end();
    begin();
    assertThat(cachedBalance()).isZero();
  }

  @Test
  void embeddedValuesReferencesAndVersionsAreRefreshedToo() throws Exception {
    Account account = unit.account(id);
    Customer customer = unit.entities().find(Customer.class, id);
    long heir = nextId();
    database.update("insert into customer (id, points, version) values (" + heir + ", 0, 0)");
    database.update("update account set daily = 7, owner_id = " + heir + " where id = " + id);
    database.update("update customer set points = 10, version = 1 where id = " + id);
    Locked.runWith(
        id,
        new Object[] {account, customer},
        () -> {
          assertThat(account.getLimits().getDaily()).isEqualTo(7);
          assertThat(account.getOwner().getId()).isEqualTo(heir);
          account.deposit();
          customer.addPoint();
        });
    unit.commit();
    assertThat(database.query("select daily + owner_id from account where id = " + id))
        .isEqualTo(7 + heir);
    assertThat(database.query("select points from customer where id = " + id)).isEqualTo(11);
  }

  @Test
  void aCollectionIsReloadedAndStaysTheCallersOwn() throws Exception {
    Account account = unit.account(id);
    List<Entry> entries = account.getEntries();
    assertThat(entries.size()).isZero();
    insertEntry();
    Locked.runWith(id, account, () -> assertThat(account.getEntries().size()).isEqualTo(1));
    entries.add(new Entry(nextId(), account));
    unit.commit();
    assertThat(database.query("select count(*) from entry where account_id = " + id)).isEqualTo(2);
  }

  @Test
  void theCallersChangesToChildrenAreKept() throws Exception {
    long first = insertEntry();
    Account account = unit.account(id);
    account.getEntries().get(0).setAmount(5);
    anotherNodeDeposits(10);
    Locked.runWith(
        id,
        account,
        () -> {
          account.getEntries().get(0);
          account.deposit();
        });
    assertCommitsEleven();
    assertThat(database.query("select amount from entry where id = " + first)).isEqualTo(5);
  }

  @Test
  void theCallersChangesAreKeptIfTheRowIsAsItWas() throws Exception {
    Account account = unit.account(id);
    account.deposit();
    account.getEntries().size();
    account.getEntries().add(new Entry(nextId(), account));
    Locked.runWith(
        id,
        account,
        () -> {
          assertThat(account.getEntries().size()).isEqualTo(1);
          unit.deposit(id);
        });
    unit.commit();
    assertThat(balance()).isEqualTo(2);
    assertThat(database.query("select count(*) from entry where account_id = " + id)).isEqualTo(1);
  }

  @Test
  void aChangedEntityWhoseRowHasChangedStopsTheCommit() throws Exception {
    staleAccount().setNote("the caller's");
    Locked.run(id, () -> unit.deposit(id));
    assertNamesTheMethodToLock(
        catchThrowable(unit::commit), "aChangedEntityWhoseRowHasChangedStopsTheCommit");
    assertThat(balance()).isEqualTo(10);
    assertThat(isLocked()).isFalse();
  }

  @Test
  void anEntityThatTheAgentNeverSeesStopsTheCommit() throws Exception {
    Locked.run(id, staleAccount()::deposit);
    assertNamesTheMethodToLock(
        catchThrowable(unit::commit), "anEntityThatTheAgentNeverSeesStopsTheCommit");
    assertThat(balance()).isEqualTo(10);
  }

  @Test
  void anEntityFromBetweenTwoLocksStopsTheCommit() throws Exception {
    unit.entities().find(Customer.class, id);
    Locked.run(nextId(), () -> {});
    Locked.run(id, staleAccount()::deposit);
    assertThat(causes(catchThrowable(unit::commit)))
        .hasAtLeastOneElementOfType(LockException.class);
    assertThat(balance()).isEqualTo(10);
  }

  @Test
  void aStaleVersionIsLeftToTheProvidersOwnException() throws Exception {
    Customer customer = unit.entities().find(Customer.class, id);
    database.update("update customer set points = 10, version = 1 where id = " + id);
    Locked.run(id, customer::addPoint);
    assertThat(causes(catchThrowable(unit::commit)))
        .hasAtLeastOneElementOfType(OptimisticLockException.class)
        .doesNotHaveAnyElementsOfTypes(LockException.class);
  }

  @Test
  void whatTheBodyDoesNotTouchIsNotReadAgain() throws Exception {
    Account untouched = staleAccount();
    Folder folder = loadFolder();
    database.update("update folder set hits = 7 where id = " + id);
    Locked.runWith(id, folder, () -> assertThat(folder.getHits()).isEqualTo(7));
    unit.commit();
    assertThat(untouched.getBalance()).isZero();
  }

  @Test
  void anotherThreadDoesNotQueryThroughTheSession() throws Exception {
    List<Entry> entries = unit.account(id).getEntries();
    entries.size();
    insertEntry();
    FutureTask<Void> worker =
        new FutureTask<>(
            () -> {
              Locked.run(id, () -> assertThat(entries.size()).isZero());
              return null;
            });
    new Thread(worker).start();
    worker.get();
  }

  @Test
  void aLaterTransactionWithoutALockIsLeftAlone() throws Exception {
    Account account = unit.account(id);
    Locked.run(id, () -> {});
    unit.commit();
    unit.entities().getTransaction().begin();
    anotherNodeDeposits(10);
    account.deposit();
    unit.commit();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void whatTheSessionItselfWroteIsNoChange() throws Exception {
    Account account = new Account(nextId(), Timestamp.valueOf("2020-01-01 00:00:00.123456789"));
    unit.entities().persist(account);
    Locked.runWith(id, account, account::deposit);
    unit.commit();
    unit.entities().getTransaction().begin();
    account.deposit();
    Locked.runWith(id, account, account::deposit);
    unit.commit();
    assertThat(database.query("select balance from account where id = " + account.getId()))
        .isEqualTo(3);
  }
}
