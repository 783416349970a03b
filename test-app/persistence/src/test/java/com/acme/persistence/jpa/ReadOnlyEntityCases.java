package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/**
 * EclipseLink hands out its shared cache's own object for a read-only class or query, and no
 * session manages that. To Hibernate these are ordinary entities and queries.
 */
class ReadOnlyEntityCases extends OpenSessionCases {
  /** {@code eclipselink-orm.xml} makes it read-only. */
  @Entity(name = "AccountSummary")
  @Table(name = "account")
  public static class AccountSummary {
    @Id long id;
    long balance;
  }

  @Entity(name = "Posting")
  @Table(name = "entry")
  public static class Posting {
    @Id Long id;

    @ManyToOne
    @JoinColumn(name = "account_id")
    AccountSummary account;
  }

  private AccountSummary findSummary(EntityManager entities) {
    return entities.find(AccountSummary.class, id);
  }

  private AccountSummary staleSummary() throws SQLException {
    AccountSummary summary = findSummary(unit.entities());
    anotherNodeDeposits(10);
    return summary;
  }

  @Test
  void oneThatIsFoundAgain() throws Exception {
    staleSummary();
    Locked.run(id, () -> assertThat(findSummary(unit.entities()).balance).isEqualTo(10));
  }

  @Test
  void oneThatIsFoundOutsideATransaction() throws Exception {
    staleSummary();
    unit.commit();
    EntityManager fresh = JpaUnit.factory(database).createEntityManager();
    try {
      Locked.run(id, () -> assertThat(findSummary(fresh).balance).isEqualTo(10));
    } finally {
      fresh.close();
    }
  }

  @Test
  void oneThatAQueryReturns() throws Exception {
    staleSummary();
    var query =
        unit.entities()
            .createQuery("select s from AccountSummary s where s.id = :id", AccountSummary.class)
            .setParameter("id", id);
    Locked.run(id, () -> assertThat(query.getResultList().get(0).balance).isEqualTo(10));
  }

  @Test
  void oneThatIsPassedIn() throws Exception {
    AccountSummary summary = staleSummary();
    Locked.runWith(id, summary, () -> assertThat(summary.balance).isEqualTo(10));
  }

  @Test
  void aNewOrDetachedObjectIsLeftAsItIs() throws Exception {
    staleSummary();
    AccountSummary copy = new AccountSummary();
    copy.id = id;
    copy.balance = 5;
    Object[] arguments = {copy, new Posting()};
    Locked.runWith(id, arguments, () -> assertThat(copy.balance).isEqualTo(5));
  }

  @Test
  void oneThatAnArgumentRefersTo() throws Exception {
    Posting posting = unit.entities().find(Posting.class, insertEntry());
    anotherNodeDeposits(10);
    Locked.runWith(id, posting, () -> assertThat(posting.account.balance).isEqualTo(10));
  }

  @Test
  void anyEntityThatAReadOnlyQueryReturns() throws Exception {
    var query =
        unit.entities()
            .createQuery("select a from Account a where a.id = :id", Account.class)
            .setParameter("id", id)
            .setHint("eclipselink.read-only", true);
    query.getSingleResult();
    anotherNodeDeposits(10);
    Locked.run(id, () -> assertThat(query.getSingleResult().getBalance()).isEqualTo(10));
  }

  @Test
  void aRefreshLeavesNothingUncommittedInTheSharedCache() throws Exception {
    staleSummary();
    Locked.run(
        id,
        () -> {
          unit.execute("update account set balance = 99 where id = " + id);
          assertThat(findSummary(unit.entities()).balance).isEqualTo(99);
        });
    unit.rollback();
    end();
    begin();
    assertThat(findSummary(unit.entities()).balance).isEqualTo(10);
  }
}
