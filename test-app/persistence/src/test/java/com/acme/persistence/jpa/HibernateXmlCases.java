package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Session;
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

  public static class Payment {
    long id;
    String reference;
    long amount;
    String bank;
    Set<Object> subjects;
  }

  public static class CardPayment extends Payment {
    String card;
    Map<String, Object> extras;
  }

  public abstract static class Document {
    long id;
    long pages;
  }

  public static class Contract extends Document {}

  public static class Total {
    long id;
    long entries;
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

  private CardPayment loadPayment() throws SQLException {
    run(
        """
        insert into remittance values (:id, 'r:id', 1, 'north');
        insert into card_payment values (:id, 'visa', 'till');
        insert into payment_subject values (:id, 'account', :id)
        """);
    CardPayment payment = (CardPayment) unit.entities().find(Payment.class, id);
    assertThat(payment.subjects.size()).isEqualTo(1);
    return payment;
  }

  @Test
  void aJoinedSubclassIsRefreshed() throws Exception {
    CardPayment payment = loadPayment();
    run(
        """
        update remittance set reference = 's:id', amount = 10, bank = 'south' where id = :id;
        update card_payment set card = 'amex', terminal = 'web' where id = :id;
        insert into payment_subject values (:id, 'customer', :id)
        """);
    Locked.runWith(
        id,
        payment,
        () -> {
          assertThat(List.of(payment.reference, payment.bank, payment.card))
              .containsExactly("s" + id, "south", "amex");
          assertThat(payment.extras.get("terminal")).isEqualTo("web");
          assertThat(payment.subjects.size()).isEqualTo(2);
          payment.amount++;
        });
    unit.commit();
    assertThat(count("remittance where amount = 11 and bank = 'south' and id")).isEqualTo(1);
    assertThat(count("payment_subject where payment_id")).isEqualTo(2);
  }

  @Test
  void aChangedJoinedSubclassCommitsIfItsRowsAreAsTheyWere() throws Exception {
    CardPayment payment = loadPayment();
    payment.bank = "the caller's";
    payment.subjects.add(unit.entities().find(Customer.class, id));
    Locked.runWith(id, payment, () -> payment.amount += payment.subjects.size());
    unit.commit();
    assertThat(count("remittance where amount = 3 and bank <> 'north' and id")).isEqualTo(1);
  }

  @Test
  void aChangeInTheTableOfASubclassStopsTheCommit() throws Exception {
    CardPayment payment = loadPayment();
    run("update card_payment set terminal = 'web' where id = :id");
    Locked.run(id, () -> payment.card = "amex");
    assertRefused(unit::commit);
  }

  @Test
  void aUnionSubclassIsRefreshed() throws Exception {
    run("insert into contract values (:id, 1)");
    Document contract = unit.entities().find(Document.class, id);
    run("update contract set pages = 10 where id = :id");
    Locked.runWith(id, contract, () -> contract.pages++);
    unit.commit();
    assertThat(count("contract where pages = 11 and id")).isEqualTo(1);
  }

  @Test
  void anEntityOnASubselectIsRefreshed() throws Exception {
    insertEntry();
    Total total = unit.entities().find(Total.class, id);
    insertEntry();
    Locked.runWith(id, total, () -> assertThat(total.entries).isEqualTo(2));
  }

  @Test
  @SuppressWarnings({"unchecked", "removal"})
  void anEntityThatIsAMapIsRefreshed() throws Exception {
    run("insert into counter values (:id, 1)");
    Session session = unit.entities().unwrap(Session.class);
    Map<String, Object> counter = (Map<String, Object>) session.get("Counter", (Long) id);
    run("update counter set hits = 10 where id = :id");
    Locked.runWith(id, counter, () -> counter.put("hits", (Long) counter.get("hits") + 1));
    unit.commit();
    assertThat(count("counter where hits = 11 and id")).isEqualTo(1);
  }
}
