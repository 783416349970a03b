package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.CallersTransactionCases;
import com.acme.persistence.Locked;
import com.acme.persistence.UnitOfWork;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The caller begins an {@code EntityTransaction}. */
class JpaCases extends CallersTransactionCases {
  /** A provider keeps the connection of a transaction that was left open until it ends. */
  private final List<JpaUnit> units = new CopyOnWriteArrayList<>();

  @Override
  protected UnitOfWork begin() {
    JpaUnit unit = JpaUnit.begin(database);
    units.add(unit);
    return unit;
  }

  @AfterEach
  void returnTheConnections() {
    units.stream()
        .filter(unit -> unit.entities().getTransaction().isActive())
        .forEach(JpaUnit::rollback);
  }

  @Test
  void aCommitAfterTheEntityManagerWasClosedIsStillCovered() throws Exception {
    JpaUnit unit = JpaUnit.begin(database);
    var transaction = unit.entities().getTransaction();
    Locked.run(id, () -> unit.deposit(id));
    unit.close();
    transaction.commit();
    assertThat(isLocked()).isFalse();
    assertThat(balance()).isEqualTo(1);
  }
}
