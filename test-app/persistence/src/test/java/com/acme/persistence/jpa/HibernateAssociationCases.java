package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinColumns;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.hibernate.annotations.Immutable;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.NotFoundAction;
import org.junit.jupiter.api.Test;

/** Stale associations that Hibernate never writes, or that are not a plain foreign key. */
class HibernateAssociationCases extends OpenSessionCases {
  /** An entity with each kind of to-one association. */
  @Entity
  @Table(name = "parcel")
  public static class Parcel {
    @Id long id;
    String note;

    @ManyToOne(fetch = FetchType.LAZY)
    @JoinColumn(name = "payer_id", insertable = false, updatable = false)
    Account payer;

    @ManyToOne
    @JoinColumn(name = "sender_id", insertable = false, updatable = false)
    @NotFound(action = NotFoundAction.IGNORE)
    Customer sender;

    @ManyToOne
    @JoinColumn(name = "depot_code", referencedColumnName = "code")
    Depot depot;

    @ManyToOne
    @JoinColumns({
      @JoinColumn(name = "shelf_id", referencedColumnName = "id"),
      @JoinColumn(name = "shelf_row", referencedColumnName = "row_no")
    })
    Shelf shelf;

    @OneToOne(mappedBy = "parcel", cascade = CascadeType.ALL, orphanRemoval = true)
    Label label;

    @OneToOne(mappedBy = "parcel")
    Receipt receipt;

    @OneToOne(mappedBy = "parcel")
    Locker locker;

    @Embedded Shipping shipping;
    @Embedded Tracking tracking;
  }

  /** An embedded value with read-only associations. */
  @Embeddable
  public static class Shipping {
    Long weight;

    @ManyToOne(fetch = FetchType.LAZY)
    @JoinColumn(name = "carrier_id", insertable = false, updatable = false)
    Customer carrier;

    @OneToOne(mappedBy = "spareOf")
    Label spareLabel;
  }

  /** An embedded value that is never written. */
  @Embeddable
  public static class Tracking {
    @Column(insertable = false, updatable = false)
    Long scans;
  }

  /** It holds the foreign key of a one-to-one. */
  @Entity
  @Table(name = "label")
  public static class Label {
    @Id long id;

    @OneToOne
    @JoinColumn(name = "parcel_id")
    Parcel parcel;

    @OneToOne
    @JoinColumn(name = "spare_of")
    Parcel spareOf;
  }

  /** It shares its parcel's identifier. */
  @Entity
  @Table(name = "receipt")
  public static class Receipt {
    @Id Long id;

    @OneToOne
    @MapsId
    @JoinColumn(name = "id")
    Parcel parcel;
  }

  /** Its one-to-one has a table of its own. */
  @Entity
  @Table(name = "locker")
  public static class Locker {
    @Id long id;

    @OneToOne
    @JoinTable(
        name = "locker_parcel",
        joinColumns = @JoinColumn(name = "locker_id"),
        inverseJoinColumns = @JoinColumn(name = "parcel_id"))
    Parcel parcel;
  }

  /** It is referred to by a column that is not its identifier. */
  @Entity
  @Table(name = "depot")
  public static class Depot implements Serializable {
    private static final long serialVersionUID = 1;
    @Id long id;
    String code;
  }

  /** Its identifier has two parts, of which one is named {@code id}. */
  @Entity
  @Table(name = "shelf")
  @IdClass(ShelfId.class)
  public static class Shelf {
    @Id long id;

    @Id
    @Column(name = "row_no")
    long rowNumber;

    String note;

    @ManyToOne
    @JoinColumn(name = "keeper_id", insertable = false, updatable = false)
    Customer keeper;
  }

  /** The identifier of a shelf. */
  public static class ShelfId implements Serializable {
    private static final long serialVersionUID = 1;
    long id;
    long rowNumber;

    @Override
    public boolean equals(Object other) {
      return other instanceof ShelfId shelf && id == shelf.id && rowNumber == shelf.rowNumber;
    }

    @Override
    public int hashCode() {
      return Objects.hash(id, rowNumber);
    }
  }

  /** Its embedded identifier repeats one of its associations. */
  @Entity
  @Table(name = "handover")
  public static class Handover {
    @EmbeddedId HandoverId key;

    @ManyToOne(fetch = FetchType.LAZY)
    @MapsId("accountId")
    @JoinColumn(name = "account_id")
    Account account;

    @ManyToOne
    @JoinColumn(name = "witness_id", insertable = false, updatable = false)
    Customer witness;
  }

  /** The identifier of a handover. */
  @Embeddable
  public static class HandoverId implements Serializable {
    private static final long serialVersionUID = 1;
    Long accountId;
    Long turn;

    @Override
    public boolean equals(Object other) {
      return other instanceof HandoverId key
          && accountId.equals(key.accountId)
          && turn.equals(key.turn);
    }

    @Override
    public int hashCode() {
      return Objects.hash(accountId, turn);
    }
  }

  /** An association is part of its identifier, which has no class of its own. */
  @Entity(name = "Signature")
  @Table(name = "handover")
  public static class Signature implements Serializable {
    private static final long serialVersionUID = 1;

    @Id
    @ManyToOne
    @JoinColumn(name = "account_id")
    Account account;

    @Id Long turn;

    @ManyToOne
    @JoinColumn(name = "witness_id", insertable = false, updatable = false)
    Customer witness;
  }

  /** Hibernate never writes it, as is usual for a view. */
  @Entity
  @Table(name = "account")
  @Immutable
  public static class Balance {
    @Id long id;
    long balance;
  }

  private Parcel loadParcel() throws SQLException {
    run(
        """
        insert into customer values (:other, 0, 0);
        insert into account (id, balance, daily) values (:other, 0, 0);
        insert into depot values (:id, 'd:id'), (:other, 'd:other');
        insert into shelf values (:id, 1, '', :id), (:id, 2, '', :id);
        insert into label values (:id, :id, null), (:other, null, :id);
        insert into locker values (:id), (:other);
        insert into locker_parcel values (:id, :id);
        insert into parcel values (:id, '', :id, 'd:id', :id, 1, :id, :id, 5, 0)
        """);
    return unit.entities().find(Parcel.class, id);
  }

  private void anotherNodeChangesWhatIsReadOnly() throws SQLException {
    run(
        """
        update parcel set payer_id = :other, sender_id = -1, scans = 1 where id = :id;
        update label set parcel_id = case when id = :other then :id end where id in (:id, :other);
        insert into receipt values (:id)
        """);
  }

  private void assertReadOnlyPartsAreCurrent(Parcel parcel) {
    assertThat(parcel.payer.getId()).isEqualTo(other);
    assertThat(parcel.sender).isNull();
    assertThat(parcel.label.id).isEqualTo(other);

    assertThat(parcel.receipt).isNotNull();
    assertThat(parcel.tracking.scans).isEqualTo(1);
  }

  @Test
  void aDepositGoesToTheAccountThatAReadOnlyAssociationNowNames() throws Exception {
    Parcel parcel = loadParcel();
    run("update parcel set payer_id = :other where id = :id");
    Locked.runWith(id, parcel, () -> parcel.payer.deposit());
    unit.commit();
    assertThat(balance()).isZero();
    assertThat(database.query("select balance from account where id = " + other)).isEqualTo(1);
  }

  @Test
  void eachKindOfAssociationIsRefreshed() throws Exception {
    Parcel parcel = loadParcel();
    anotherNodeChangesWhatIsReadOnly();
    run("update locker_parcel set locker_id = :other where parcel_id = :id");
    run(
        "update parcel set depot_code = 'd:other', shelf_row = 2, carrier_id = :other where id = :id");
    Locked.runWith(
        id,
        parcel,
        () -> {
          assertReadOnlyPartsAreCurrent(parcel);
          assertThat(parcel.locker.id).isEqualTo(other);

          assertThat(parcel.shipping.spareLabel.id).isEqualTo(other);
          assertThat(parcel.depot.id).isEqualTo(other);
          assertThat(parcel.shelf.rowNumber).isEqualTo(2);
          assertThat(parcel.shipping.carrier.getId()).isEqualTo(other);
          parcel.note = "seen";
        });
    unit.commit();
    assertThat(count("parcel where shelf_row = 2 and note = 'seen' and id")).isEqualTo(1);
    assertThat(count("label where id")).as("the label that is no orphan of ours").isEqualTo(1);
  }

  @Test
  void theReadOnlyPartsOfAnEntityThatTheCallerChangedAreRefreshed() throws Exception {
    Parcel parcel = loadParcel();
    parcel.note = "kept";
    anotherNodeChangesWhatIsReadOnly();
    Locked.runWith(id, parcel, () -> assertReadOnlyPartsAreCurrent(parcel));
    unit.commit();
    assertThat(count("parcel where note = 'kept' and shelf_row = 1 and id")).isEqualTo(1);
  }

  @Test
  void associationsThatHaveNotChangedStayAsTheyAre() throws Exception {
    Parcel parcel = loadParcel();
    Supplier<List<Object>> parts =
        () -> List.of(parcel.payer, parcel.depot, parcel.shelf, parcel.locker, parcel.shipping);
    List<Object> before = parts.get();
    Locked.runWith(id, parcel, () -> parcel.note = "seen");
    unit.commit();
    assertThat(parts.get()).usingElementComparator((a, b) -> a == b ? 0 : 1).isEqualTo(before);
    assertThat(
            unit.entities()
                .getEntityManagerFactory()
                .getPersistenceUnitUtil()
                .isLoaded(parcel.payer))
        .isFalse();
  }

  @Test
  void aReadOnlyAssociationThatTheCallerHasSetIsKept() throws Exception {
    Parcel parcel = loadParcel();
    Account payer = unit.account(other);
    parcel.payer = payer;
    parcel.label = null;
    Locked.runWith(id, parcel, () -> assertThat(parcel.payer).isSameAs(payer));
    unit.commit();
    assertThat(count("label where id")).isZero();
  }

  @Test
  void aReadOnlyAssociationOfAnEntityWithACompositeIdentifierIsRefreshed() throws Exception {
    Shelf shelf = loadParcel().shelf;
    run("update shelf set keeper_id = :other where id = :id and row_no = 1");
    Locked.runWith(id, shelf, () -> assertThat(shelf.keeper.getId()).isEqualTo(other));
  }

  @Test
  void entitiesWhoseIdentifiersContainAssociationsAreRefreshed() throws Exception {
    run("insert into handover values (:id, 1, null)");
    HandoverId key = new HandoverId();
    key.accountId = id;
    key.turn = 1L;
    Handover handover = unit.entities().find(Handover.class, key);
    Signature signature =
        unit.entities()
            .createQuery("select s from Signature s where s.account.id = :id", Signature.class)
            .setParameter("id", id)
            .getSingleResult();
    run("update handover set witness_id = :id where account_id = :id");
    Locked.runWith(
        id,
        List.of(handover, signature),
        () -> {
          assertThat(handover.account.getId()).isEqualTo(id);
          assertThat(handover.witness.getId()).isEqualTo(id);
          assertThat(signature.witness.getId()).isEqualTo(id);
        });
    unit.commit();
  }

  @Test
  void theOwningSidesOfOneToOnesStayAsTheyAre() throws Exception {
    run("insert into receipt values (:id)");
    Parcel parcel = loadParcel();
    Locked.runWith(id, List.of(parcel.label, parcel.receipt, parcel.locker), () -> {});
    assertThat(List.of(parcel.label.parcel, parcel.receipt.parcel, parcel.locker.parcel))
        .containsOnly(parcel);
    unit.commit();
  }

  @Test
  void anImmutableEntityIsRefreshed() throws Exception {
    Balance view = unit.entities().find(Balance.class, id);
    anotherNodeDeposits(10);
    Locked.runWith(id, view, () -> assertThat(view.balance).isEqualTo(10));
    unit.commit();
  }
}
