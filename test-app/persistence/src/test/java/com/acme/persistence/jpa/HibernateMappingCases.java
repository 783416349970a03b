package com.acme.persistence.jpa;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.Locked;
import jakarta.persistence.Basic;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.rowset.serial.SerialClob;
import org.hibernate.Hibernate;
import org.hibernate.annotations.DynamicUpdate;
import org.junit.jupiter.api.Test;

/** Stale data in what only Hibernate maps, or writes in a way of its own. */
class HibernateMappingCases extends OpenSessionCases {
  /** An entity whose large objects are not read until they are used. */
  @Entity
  @Table(name = "scan")
  public static class Scan {
    @Id long id;
    String note;
    @Lob Clob words;
    @Lob Blob image;
  }

  /** An account of which only the changed columns are written. */
  @Entity
  @Table(name = "account")
  @DynamicUpdate
  public static class DynamicAccount {
    @Id long id;
    long balance;
    String note;
  }

  /** An entity with a version, and with a value of which no two copies can be compared. */
  @Entity
  @Table(name = "search")
  public static class Search {
    @Id long id;
    @Version long version;
    String note;
    Filter criteria;
  }

  /** A {@code Pattern} has no {@code equals}, and its fields are closed to reflection. */
  public static class Filter implements Serializable {
    private static final long serialVersionUID = 1;
    final Pattern pattern;

    Filter(String regex) {
      pattern = Pattern.compile(regex);
    }
  }

  /** On the current Hibernate it is enhanced: it tracks its changes, and its note is lazy. */
  @Entity
  @Table(name = "account")
  public static class EnhancedAccount {
    @Id long id;
    long balance;

    @Basic(fetch = FetchType.LAZY)
    String note;

    void deposit() {
      balance++;
    }

    void addNote(String text) {
      note = note + text;
    }
  }

  private EnhancedAccount loadEnhancedAccount() throws SQLException {
    anotherNodeNotes("a");
    return unit.entities().find(EnhancedAccount.class, id);
  }

  private void anotherNodeNotes(String note) throws SQLException {
    database.update("update account set note = '" + note + "' where id = " + id);
  }

  @Test
  void aLazyPropertyThatIsNotLoadedStaysSo() throws Exception {
    EnhancedAccount account = loadEnhancedAccount();
    anotherNodeDeposits(10);
    Locked.runWith(id, account, account::deposit);
    assertThat(Hibernate.isPropertyInitialized(account, "note"))
        .isEqualTo(!Boolean.getBoolean("enhanced"));
    unit.commit();
    assertThat(count("account where balance = 11 and note = 'a' and id")).isEqualTo(1);
  }

  @Test
  void aLazyPropertyThatIsLoadedIsRefreshed() throws Exception {
    EnhancedAccount account = loadEnhancedAccount();
    account.addNote("");
    anotherNodeNotes("ab");
    Locked.runWith(id, account, () -> account.addNote("c"));
    unit.commit();
    assertThat(count("account where note = 'abc' and id")).isEqualTo(1);
  }

  @Test
  void aChangedLazyPropertyWhoseColumnHasChangedStopsTheCommit() throws Exception {
    EnhancedAccount account = loadEnhancedAccount();
    account.addNote("c");
    anotherNodeNotes("ab");
    Locked.runWith(id, account, account::deposit);
    assertRefused(unit::commit);
  }

  private Scan loadScan() throws SQLException {
    database.update(
        "insert into scan values (" + id + ", '', lo_from_bytea(0, 'a'), lo_from_bytea(0, 'a'))");
    return unit.entities().find(Scan.class, id);
  }

  private void anotherNodeWrites(String column, String text) throws SQLException {
    database.update(
        "update scan set " + column + " = lo_from_bytea(0, '" + text + "') where id = " + id);
  }

  private void assertScanHas(String column, String text) throws SQLException {
    assertThat(count("scan where lo_get(" + column + ") = '" + text + "' and id")).isEqualTo(1);
  }

  @Test
  void largeObjectsAreRefreshed() throws Exception {
    Scan scan = loadScan();
    anotherNodeWrites("words", "ab");
    anotherNodeWrites("image", "xy");
    Locked.runWith(
        id,
        scan,
        () -> {
          assertThat(new String(scan.image.getBytes(1, 2), UTF_8)).isEqualTo("xy");
          scan.words = new SerialClob((scan.words.getSubString(1, 9) + "c").toCharArray());
        });
    unit.commit();
    assertScanHas("words", "abc");
    assertScanHas("image", "xy");
  }

  @Test
  void theCallersLargeObjectIsKept() throws Exception {
    Scan scan = loadScan();
    scan.words = new SerialClob("new".toCharArray());
    Locked.runWith(id, scan, () -> scan.note = "seen");
    unit.commit();
    assertScanHas("words", "new");
    assertScanHas("image", "a");
  }

  @Test
  void aChangedLargeObjectOfAChangedEntityStopsTheCommit() throws Exception {
    Scan scan = loadScan();
    scan.note = "the caller's";
    anotherNodeWrites("image", "b");
    Locked.runWith(id, scan, () -> {});
    assertRefused(unit::commit);
    assertScanHas("image", "b");
  }

  @Test
  void aCollectionThatWouldBeWrittenAnewStopsTheCommit() throws Exception {
    loadFolder().getTags().add("the caller's");
    anotherNodeTags("theirs");
    Locked.run(id, () -> unit.deposit(id));
    assertRefused(unit::commit);
    assertThat(count("tag where name = 'theirs' and folder_id")).isEqualTo(1);
  }

  @Test
  void aCollectionThatTheCallerReplacedStopsTheCommit() throws Exception {
    Folder folder = loadFolder();
    List<String> copy = new ArrayList<>(folder.getTags());
    folder.setTags(copy);
    anotherNodeTags("theirs");
    Locked.runWith(id, folder, () -> copy.add("mine"));
    assertRefused(unit::commit);
    assertThat(count("tag where name = 'theirs' and folder_id")).isEqualTo(1);
  }

  @Test
  void aDynamicUpdateOfAnotherColumnCommits() throws Exception {
    DynamicAccount account = unit.entities().find(DynamicAccount.class, id);
    anotherNodeDeposits(10);
    Locked.run(id, () -> account.note = "seen");
    unit.commit();
    assertThat(balance()).isEqualTo(10);
    assertThat(count("account where note = 'seen' and id")).isEqualTo(1);
  }

  @Test
  void aDynamicUpdateOfTheChangedColumnStopsTheCommit() throws Exception {
    DynamicAccount account = unit.entities().find(DynamicAccount.class, id);
    anotherNodeDeposits(10);
    Locked.run(id, () -> account.balance++);
    assertRefused(unit::commit);
    assertThat(balance()).isEqualTo(10);
  }

  @Test
  void aNewVersionDoesNotVouchForAValueThatCannotBeCompared() throws Exception {
    try (JpaUnit creator = JpaUnit.begin(database)) {
      Search created = new Search();
      created.id = id;
      created.criteria = new Filter("old");
      creator.entities().persist(created);
      creator.commit();
    }
    Search search = unit.entities().find(Search.class, id);
    try (JpaUnit other = JpaUnit.begin(database)) {
      other.entities().find(Search.class, id).criteria = new Filter("new");
      other.commit();
    }
    Locked.runWith(id, search, () -> search.note = "seen");
    // Either the value was refreshed together with the version, or the update is refused.
    boolean committed = catchThrowable(unit::commit) == null;
    try (JpaUnit reader = JpaUnit.begin(database)) {
      Search stored = reader.entities().find(Search.class, id);
      assertThat(stored.criteria.pattern.pattern()).isEqualTo("new");
      assertThat(stored.note).isEqualTo(committed ? "seen" : null);
      reader.rollback();
    }
  }
}
