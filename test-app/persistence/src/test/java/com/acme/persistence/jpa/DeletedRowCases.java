package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.Locked;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** An entity is loaded before the lock, and either another node or this one deletes its row. */
class DeletedRowCases extends OpenSessionCases {
  /** It is redeemed by deleting it, and has no column but its identifier. */
  @Entity(name = "Voucher")
  @Table(name = "voucher")
  public static class Voucher {
    @Id long id;
  }

  private Voucher findVoucher() {
    return unit.entities().find(Voucher.class, id);
  }

  private Voucher voucherThatAnotherNodeRedeems() throws SQLException {
    run("insert into voucher values (:id)");
    Voucher voucher = findVoucher();
    run("delete from voucher where id = :id");
    return voucher;
  }

  @Test
  void aLookupFindsNothing() throws Exception {
    voucherThatAnotherNodeRedeems();
    long entry = insertEntry();
    unit.entities().find(Entry.class, entry);
    run("delete from entry where account_id = :id");
    Locked.run(
        id,
        () -> {
          assertThat(findVoucher()).isNull();
          assertThat(findVoucher()).isNull();
          assertThat(unit.entities().find(Entry.class, entry)).isNull();
          unit.deposit(id);
        });
    unit.commit();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void aRowThatOnlyAnEarlierSessionSawCanBeMadeAgain() throws Exception {
    voucherThatAnotherNodeRedeems();
    end();
    begin();
    Voucher issued = new Voucher();
    issued.id = id;
    Locked.run(
        id,
        () -> {
          assertThat(findVoucher()).isNull();
          unit.entities().persist(issued);
          assertThat(findVoucher()).isSameAs(issued);
        });
    unit.commit();
    assertThat(count("voucher where id")).isEqualTo(1);
  }

  @Test
  void anEntityThatIsNotInsertedYetIsFound() throws Exception {
    Voucher issued = new Voucher();
    issued.id = id;
    unit.entities().persist(issued);
    Locked.runWith(id, issued, () -> assertThat(findVoucher()).isSameAs(issued));
    unit.commit();
    assertThat(count("voucher where id")).isEqualTo(1);
  }

  @Test
  void aBodyThatIsGivenTheEntityDoesNotRun() throws Exception {
    Voucher voucher = voucherThatAnotherNodeRedeems();
    AtomicBoolean ran = new AtomicBoolean();
    Throwable thrown = catchThrowable(() -> Locked.runWith(id, voucher, () -> ran.set(true)));
    assertThat(thrown).hasMessageContaining("has been deleted since");
    assertNamesTheMethodToLock(thrown, "aBodyThatIsGivenTheEntityDoesNotRun");
    assertThat(ran).isFalse();
    assertThat(catchThrowable(unit::commit)).isNotNull();
    awaitRelease();
  }

  @Test
  void anEntityThatThisSessionRemovedCanBePassedIn() throws Exception {
    run("insert into voucher values (:id)");
    Voucher voucher = findVoucher();
    unit.entities().remove(voucher);
    unit.entities().flush();
    Locked.runWith(id, voucher, () -> unit.deposit(id));
    unit.commit();
    assertThat(balance()).isEqualTo(1);
  }

  @Test
  void anUpdateOfTheDeletedRowStopsTheCommit() throws Exception {
    Entry entry = unit.entities().find(Entry.class, insertEntry());
    run("delete from entry where account_id = :id");
    Locked.run(
        id,
        () -> {
          entry.setAmount(0);
          unit.deposit(id);
        });
    assertThat(catchThrowable(unit::commit)).isNotNull();
    assertThat(balance()).isZero();
  }

  @Test
  void aSecondRemovalStopsTheCommit() throws Exception {
    Voucher voucher = voucherThatAnotherNodeRedeems();
    Throwable thrown =
        catchThrowable(
            () -> {
              Locked.run(
                  id,
                  () -> {
                    unit.deposit(id);
                    unit.entities().remove(voucher);
                  });
              unit.commit();
            });
    assertThat(thrown).isNotNull();
    assertThat(balance()).isZero();
  }

  @Test
  void aRemovalOfARowThatHasChangedIsRefused() throws Exception {
    Account empty = unit.account(id);
    anotherNodeDeposits(10);
    assertRefused(() -> Locked.run(id, () -> unit.entities().remove(empty)));
    assertThat(catchThrowable(unit::commit)).isNotNull();
    assertThat(balance()).isEqualTo(10);
  }

  @Test
  void aRemovalOfARowThatIsAsItWasGoesAhead() throws Exception {
    insertEntry();
    Account account = unit.account(id);
    account.getEntries().size();
    account.setNote("closing");
    Locked.run(id, () -> unit.entities().remove(account));
    unit.commit();
    assertThat(count("account where id")).isZero();
    assertThat(count("entry where account_id")).isZero();
  }
}
