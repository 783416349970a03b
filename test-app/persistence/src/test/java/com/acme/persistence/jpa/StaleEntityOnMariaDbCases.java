package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import org.junit.jupiter.api.Test;

/** On MariaDB a transaction goes on reading the snapshot that its first query took. */
class StaleEntityOnMariaDbCases extends AccountCases {
  StaleEntityOnMariaDbCases() {
    super(Database.MARIADB);
  }

  @Test
  void anEntityFromAnEarlierTransactionIsRefreshed() throws Exception {
    try (JpaUnit unit = JpaUnit.begin(database)) {
      unit.read(id);
      unit.commit();
      anotherNodeDeposits(10);
      unit.entities().getTransaction().begin();
      Locked.run(id, () -> unit.deposit(id));
      unit.commit();
    }
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void anUnchangedSnapshotCommits() throws Exception {
    try (JpaUnit unit = takeSnapshot()) {
      pay(unit);
      unit.commit();
    }
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aStaleSnapshotStopsTheCommit() throws Exception {
    try (JpaUnit unit = takeSnapshot()) {
      anotherNodeDeposits(10);
      pay(unit);
      assertNamesTheMethodToLock(catchThrowable(unit::commit), "pay");
    }
    assertThat(balance()).isEqualTo(10);
  }

  @Test
  void aStaleSnapshotStopsTheCommitOfAChangedEntity() throws Exception {
    try (JpaUnit unit = takeSnapshot()) {
      unit.account(id).setNote("the caller's");
      anotherNodeDeposits(10);
      pay(unit);
      assertNamesTheMethodToLock(catchThrowable(unit::commit), "pay");
    }
    assertThat(balance()).isEqualTo(10);
  }

  private JpaUnit takeSnapshot() {
    JpaUnit unit = JpaUnit.begin(database);
    // EclipseLink begins the database's transaction only with its first write.
    unit.entities().createNativeQuery("update account set daily = 0 where id = 0").executeUpdate();
    unit.read(id);
    return unit;
  }

  private void pay(JpaUnit unit) throws Exception {
    Locked.run(id, () -> unit.deposit(id));
  }
}
