package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import jakarta.persistence.Column;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Table;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** One entity has rows in three tables. */
class InheritanceCases extends OpenSessionCases {
  public enum State {
    ACTIVE,
    BLOCKED
  }

  @Entity(name = "Card")
  @Table(name = "card")
  @SecondaryTable(name = "card_usage")
  @Inheritance(strategy = InheritanceType.JOINED)
  @DiscriminatorColumn(name = "kind")
  public abstract static class Card {
    @Id long id;
    @Embedded Limits limits;

    @Enumerated(EnumType.STRING)
    State state;

    @Column(table = "card_usage")
    long uses;

    @ManyToOne
    @JoinColumn(name = "holder_id")
    Customer holder;
  }

  @Entity(name = "GiftCard")
  @Table(name = "gift_card")
  @DiscriminatorValue("gift")
  public static class GiftCard extends Card {
    long credit;

    public void use() {
      credit--;
    }
  }

  private GiftCard loadCard() throws SQLException {
    run(
        """
        insert into card values (:id, 'gift', 1, 'ACTIVE', null);
        insert into card_usage values (:id, 0);
        insert into gift_card values (:id, 5)
        """);
    return (GiftCard) unit.entities().find(Card.class, id);
  }

  @Test
  void eachTableIsReadAgain() throws Exception {
    GiftCard card = loadCard();
    run(
        """
        update card set daily = 7, state = 'BLOCKED', holder_id = :id where id = :id;
        update card_usage set uses = 2 where id = :id;
        update gift_card set credit = 3 where id = :id
        """);
    Locked.runWith(
        id,
        card,
        () -> {
          assertThat(card.limits.getDaily()).isEqualTo(7);
          assertThat(card.state).isEqualTo(State.BLOCKED);
          assertThat(card.holder.getId()).isEqualTo(id);
          assertThat(card.uses).isEqualTo(2);
          card.use();
        });
    unit.commit();
    assertThat(count("gift_card where credit = 2 and id")).isEqualTo(1);
  }

  @Test
  void theCallersChangeCommitsIfTheRowsAreAsTheyWere() throws Exception {
    GiftCard card = loadCard();
    card.use();
    Locked.runWith(id, card, card::use);
    unit.commit();
    assertThat(count("gift_card where credit = 3 and id")).isEqualTo(1);
  }

  @Test
  void aChangeInTheSuperclassStopsTheCommit() throws Exception {
    GiftCard card = loadCard();
    run("update card set daily = 7 where id = :id");
    Locked.run(id, card::use);
    assertRefused(unit::commit);
  }

  @Test
  void aChangeInASecondaryTableStopsTheCommit() throws Exception {
    GiftCard card = loadCard();
    run("update card_usage set uses = 2 where id = :id");
    Locked.run(id, card::use);
    assertRefused(unit::commit);
  }
}
