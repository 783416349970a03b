package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Collections and values from before the lock that a plain refresh would not make current. */
class StaleValueCases extends OpenSessionCases {
  private Account accountWithANewEntry() {
    Account account = unit.account(id);
    assertThat(account.getEntries().size()).isZero();
    account.getEntries().add(new Entry(nextId(), account));
    return account;
  }

  private Basket staleBasket() throws SQLException {
    database.update("insert into basket (id, items) values (" + id + ", 'tea')");
    Basket basket = unit.entities().find(Basket.class, id);
    database.update("update basket set items = 'tea,milk' where id = " + id);
    return basket;
  }

  @Test
  void aChangedCollectionThatHasGainedARowStopsTheCommit() throws Exception {
    Account account = accountWithANewEntry();
    insertEntry();
    assertRefused(() -> Locked.runWith(id, account, () -> account.getEntries().size()));
    assertRefused(unit::commit);
    assertThat(count("entry where account_id")).isEqualTo(1);
  }

  @Test
  void aChangedCollectionThatHasLostARowStopsTheCommit() throws Exception {
    Folder folder = loadFolder();
    folder.getTags().add("the caller's");
    database.update("delete from tag where folder_id = " + id);
    assertRefused(() -> Locked.runWith(id, folder, () -> folder.getTags().contains("first")));
    assertRefused(unit::commit);
  }

  @Test
  void aChangedMapWhoseValuesHaveSwappedStopsTheCommit() throws Exception {
    Folder folder = loadFolder();
    folder.getVotes().put("maybe", 1);
    database.update("update vote set votes = 3 - votes where folder_id = " + id);
    assertRefused(() -> Locked.runWith(id, folder, () -> folder.getVotes().get("yes")));
  }

  @Test
  void changedCollectionsWhoseRowsAreAsTheyWereCommit() throws Exception {
    Folder folder = loadFolder();
    folder.getTags().remove("first");
    folder.getTags().add("the caller's");
    folder.getVotes().put("yes", 5);
    Locked.runWith(
        id,
        folder,
        () -> {
          folder.getTags().add("the body's");
          folder.getVotes().put("yes", folder.getVotes().get("yes") + 1);
        });
    unit.commit();
    assertThat(count("tag where name like 'the %' and folder_id")).isEqualTo(2);
    assertThat(count("vote where votes = 6 and folder_id")).isEqualTo(1);
  }

  /** The caller has added a quota and a subscriber to the one of each that was loaded. */
  private Folder changedFolder() throws SQLException {
    long second = nextId();
    database.update("insert into customer (id, points, version) values (" + second + ", 0, 0)");
    database.update("insert into quota values (" + id + ", 3)");
    database.update("insert into subscriber values (" + id + ", " + id + ")");
    Folder folder = loadFolder();
    assertThat(folder.getQuotas().get(0).getDaily()).isEqualTo(3);
    assertThat(folder.getSubscribers().get(0).getId()).isEqualTo(id);
    folder.getQuotas().add(new Limits());
    folder.getSubscribers().add(unit.entities().find(Customer.class, second));
    return folder;
  }

  @Test
  void changedEmbeddedAndSharedElementsWhoseRowsAreAsTheyWereCommit() throws Exception {
    Folder folder = changedFolder();
    // The body uses neither collection, so Hibernate compares them during the flush.
    Locked.runWith(id, folder, () -> folder.setTitle("new"));
    unit.commit();
    assertThat(count("quota where folder_id")).isEqualTo(2);
    assertThat(count("subscriber where folder_id")).isEqualTo(2);
  }

  @Test
  void aChangedCollectionOfEmbeddedValuesWhoseRowHasChangedStopsTheCommit() throws Exception {
    Folder folder = changedFolder();
    database.update("update quota set daily = 4 where folder_id = " + id);
    assertRefused(() -> Locked.runWith(id, folder, () -> folder.getQuotas().get(0)));
  }

  @Test
  void aChangedManyToManyThatHasLostARowStopsTheCommit() throws Exception {
    Folder folder = changedFolder();
    database.update("delete from subscriber where folder_id = " + id);
    assertRefused(() -> Locked.runWith(id, folder, () -> folder.getSubscribers().get(0)));
  }

  @Test
  void rowsThatTheTransactionItselfInsertedAreNoChange() throws Exception {
    Account account = unit.account(id);
    List<Entry> entries = account.getEntries();
    entries.size();
    unit.entities().persist(new Entry(nextId(), account));
    unit.entities().flush();
    entries.add(new Entry(nextId(), account));
    Locked.runWith(id, account, () -> entries.add(new Entry(nextId(), account)));
    unit.commit();
    assertThat(count("entry where account_id")).isEqualTo(3);
  }

  @Test
  void aValueWithoutEqualsIsRefreshed() throws Exception {
    Basket basket = staleBasket();
    Locked.runWith(id, basket, () -> basket.add("jam"));
    unit.commit();
    assertThat(count("basket where items = 'tea,milk,jam' and id")).isEqualTo(1);
  }

  @Test
  void theCallersValueWithoutEqualsIsKept() throws Exception {
    Basket basket = staleBasket();
    database.update("update basket set items = 'tea' where id = " + id);
    basket.add("rum");
    Locked.runWith(id, basket, () -> basket.add("jam"));
    unit.commit();
    assertThat(count("basket where items = 'tea,rum,jam' and id")).isEqualTo(1);
  }

  @Test
  void aChangedValueWithoutEqualsOfAChangedEntityStopsTheCommit() throws Exception {
    Basket basket = staleBasket();
    basket.setNote("the caller's");
    Locked.runWith(id, basket, () -> basket.add("jam"));
    assertRefused(unit::commit);
    assertThat(count("basket where items = 'tea,milk' and id")).isEqualTo(1);
  }

  private Subscription loadSubscription() throws SQLException {
    database.update("insert into subscription values (" + id + ", '', 'tea', ':red')");
    return unit.entities().find(Subscription.class, id);
  }

  @Test
  void valuesThatDoNotEqualTheirCopiesAreRefreshed() throws Exception {
    Subscription subscription = loadSubscription();
    database.update(
        "update subscription set topics = 'tea,milk', keywords = ':red|blue' where id = " + id);
    Locked.runWith(
        id,
        subscription,
        () -> {
          subscription.addTopic("jam");
          subscription.addKeyword("pink");
        });
    unit.commit();
    assertThat(count("subscription where topics = 'tea,milk,jam' and id")).isEqualTo(1);
    assertThat(count("subscription where keywords like '%:red|blue|pink' and id")).isEqualTo(1);
  }

  @Test
  void aChangedValueThatHasStateOfItsOwnStopsTheCommit() throws Exception {
    Subscription subscription = loadSubscription();
    subscription.addTopic("rum");
    database.update("update subscription set topics = 'tea,milk' where id = " + id);
    Locked.runWith(id, subscription, () -> subscription.addTopic("jam"));
    assertRefused(unit::commit);
  }

  @Test
  void aChangedValueWhoseColumnIsSaltedStopsTheCommit() throws Exception {
    Subscription subscription = loadSubscription();
    database.update("update subscription set keywords = ':red|blue' where id = " + id);
    Locked.run(id, () -> subscription.addKeyword("pink"));
    assertRefused(unit::commit);
  }

  @Test
  void theCallersValuesThatDoNotEqualTheirCopiesAreKept() throws Exception {
    Subscription subscription = loadSubscription();
    subscription.addTopic("rum");
    subscription.addKeyword("pink");
    Locked.runWith(id, subscription, () -> subscription.setNote("seen"));
    unit.commit();
    assertThat(count("subscription where topics = 'tea,rum' and keywords like '%pink' and id"))
        .isEqualTo(1);
  }

  private Track trackOfAPlaylist() throws SQLException {
    database.update("insert into playlist (id) values (" + id + "), (-" + id + ")");
    database.update("insert into track (id, playlist_id) values (" + id + ", " + id + ")");
    return unit.entities().find(Track.class, id);
  }

  @Test
  void aChangedReferenceOfAnEntityThatTheAgentNeverSeesStopsTheCommit() throws Exception {
    Track track = trackOfAPlaylist();
    database.update("update track set playlist_id = -id where id = " + id);
    Locked.run(id, () -> track.setPlaylist(null));
    assertRefused(unit::commit);
  }

  @Test
  void aReferenceThatOnlyTheBodyChangesCommits() throws Exception {
    Track track = trackOfAPlaylist();
    Playlist playlist = track.getPlaylist();
    Locked.run(id, () -> track.setPlaylist(null));
    unit.commit();
    unit.entities().getTransaction().begin();
    Locked.run(id, () -> track.setPlaylist(playlist));
    unit.commit();
    assertThat(count("track where playlist_id")).isEqualTo(1);
  }

  @Test
  void aChangedEmbeddedValueOfAChangedEntityStopsTheCommit() throws Exception {
    Account account = unit.account(id);
    account.setNote("the caller's");
    database.update("update account set daily = 10 where id = " + id);
    Locked.runWith(id, account, () -> account.getLimits().raise());
    assertRefused(unit::commit);
    assertThat(count("account where daily = 10 and id")).isEqualTo(1);
  }

  private Account accountWithoutLimits() throws SQLException {
    database.update("update account set daily = null where id = " + id);
    Account account = unit.account(id);
    assertThat(account.getLimits()).isNull();
    return account;
  }

  @Test
  void anEmbeddedValueThatAnotherNodeHasSetFirstStopsTheCommit() throws Exception {
    Account account = accountWithoutLimits();
    database.update("update account set daily = 10 where id = " + id);
    Locked.run(id, () -> account.setLimits(new Limits()));
    assertRefused(unit::commit);
  }

  @Test
  void anEmbeddedValueThatOnlyTheBodySetsCommits() throws Exception {
    Account account = accountWithoutLimits();
    Locked.run(
        id,
        () -> {
          account.setLimits(new Limits());
          account.getLimits().raise();
        });
    unit.commit();
    assertThat(count("account where daily = 1 and id")).isEqualTo(1);
  }

  @Test
  void theCallersChangeToAnEmbeddedValueIsKept() throws Exception {
    Account account = unit.account(id);
    account.getLimits().raise();
    Locked.runWith(id, account, () -> account.getLimits().raise());
    unit.commit();
    assertThat(count("account where daily = 2 and id")).isEqualTo(1);
  }

  @Test
  void readOnlyColumnsAndWhatPostLoadDerivesAreRefreshed() throws Exception {
    Folder folder = loadFolder();
    database.update("update folder set title = 'new', hits = 7 where id = " + id);
    Locked.runWith(
        id,
        folder,
        () -> {
          assertThat(folder.getHits()).isEqualTo(7);
          assertThat(folder.getHeading()).isEqualTo("# new");
        });
  }
}
