package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The mappings of {@code hbm.xml} files that JPA has no annotation for. */
class HibernateXmlCases extends OpenSessionCases {
  public static class Invoice {
    long id;
    long total;
    long doubled;
    Object payer;
    List<String> remarks = new ArrayList<>();
    String address;
  }

  private Invoice loadInvoice() throws SQLException {
    run(
        """
        insert into invoice values (:id, 1, 'account', :id);
        insert into remark values (-:id, :id, 'first')
        """);
    Invoice invoice = unit.entities().find(Invoice.class, id);
    assertThat(invoice.remarks.get(0)).isEqualTo("first");
    return invoice;
  }

  @Test
  void everyKindOfPropertyIsRefreshed() throws Exception {
    Invoice invoice = loadInvoice();
    run(
        """
        update invoice set total = 10, payer_kind = 'customer' where id = :id;
        insert into remark values (-:other, :id, 'second');
        insert into invoice_delivery values (:id, 'Harbour Road')
        """);
    Locked.runWith(
        id,
        invoice,
        () -> {
          assertThat(invoice.doubled).isEqualTo(20);
          assertThat(invoice.payer).isInstanceOf(Customer.class);
          assertThat(invoice.address).isEqualTo("Harbour Road");
          assertThat(invoice.remarks).containsExactlyInAnyOrder("first", "second");
          invoice.total++;
          invoice.remarks.remove("second");
          invoice.remarks.add("third");
        });
    unit.commit();
    assertThat(count("invoice where total = 11 and payer_kind = 'customer' and id")).isEqualTo(1);
    assertThat(count("remark where words in ('first', 'third') and invoice_id")).isEqualTo(2);
    assertThat(count("remark where invoice_id")).isEqualTo(2);
  }

  @Test
  void aTargetOfAnyClassIsRefreshedWithItsOwner() throws Exception {
    Account account = unit.account(id);
    Invoice invoice = loadInvoice();
    anotherNodeDeposits(10);
    Locked.runWith(id, invoice, () -> ((Account) invoice.payer).deposit());
    unit.commit();
    assertThat(account.getBalance()).isEqualTo(11);
    assertThat(balance()).isEqualTo(11);
  }

  @Test
  void aDeletedRowIsNotFound() throws Exception {
    loadInvoice();
    run("delete from invoice where id = :id");
    Locked.run(id, () -> assertThat(unit.entities().find(Invoice.class, id)).isNull());
  }

  @Test
  void theCallersChangesAreKeptIfTheRowsAreAsTheyWere() throws Exception {
    Invoice invoice = loadInvoice();
    invoice.payer = unit.entities().find(Customer.class, id);
    invoice.remarks.add("the caller's");
    Locked.runWith(id, invoice, () -> invoice.total += invoice.remarks.size());
    unit.commit();
    assertThat(count("invoice where total = 3 and payer_kind = 'customer' and id")).isEqualTo(1);
    assertThat(count("remark where invoice_id")).isEqualTo(2);
  }

  @Test
  void aChangedTargetOfAnyClassStopsTheCommit() throws Exception {
    Invoice invoice = loadInvoice();
    run("update invoice set payer_kind = 'customer' where id = :id");
    Locked.run(id, () -> invoice.total++);
    assertRefused(unit::commit);
    assertThat(count("invoice where payer_kind = 'customer' and id")).isEqualTo(1);
  }

  @Test
  void aBagWithIdentifiersThatBothNodesChangedIsRefused() throws Exception {
    Invoice invoice = loadInvoice();
    invoice.remarks.add("the caller's");
    run("insert into remark values (-:other, :id, 'second')");
    assertRefused(() -> Locked.runWith(id, invoice, () -> invoice.remarks.size()));
  }
}
