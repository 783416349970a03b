package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Work;
import dev.lockweave.LockException;
import jakarta.persistence.EntityManagerFactory;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Tests that each run in a JPA transaction of their own. */
abstract class OpenSessionCases extends AccountCases {
  /** The identifier of a second row in any table. */
  final long other = nextId();

  JpaUnit unit;

  OpenSessionCases() {
    super(Database.POSTGRES);
  }

  EntityManagerFactory factory() {
    return JpaUnit.factory(database);
  }

  @BeforeEach
  void begin() {
    unit = JpaUnit.begin(factory());
  }

  @AfterEach
  void end() {
    if (unit.entities().getTransaction().isActive()) {
      unit.rollback();
    }
    unit.close();
  }

  /** Runs SQL in which {@code :id} and {@code :other} stand for those two identifiers. */
  final void run(String sql) throws SQLException {
    database.update(sql.replace(":id", Long.toString(id)).replace(":other", Long.toString(other)));
  }

  final long insertEntry() throws SQLException {
    long entry = nextId();
    database.update(
        "insert into entry (id, amount, account_id) values (" + entry + ", 1, " + id + ")");
    return entry;
  }

  /** Its tags and votes are loaded too. */
  final Folder loadFolder() throws SQLException {
    database.update("insert into folder (id, title, hits) values (" + id + ", 'old', 0)");
    database.update("insert into vote values (" + id + ", 'yes', 1), (" + id + ", 'no', 2)");
    anotherNodeTags("first");
    Folder folder = unit.entities().find(Folder.class, id);
    assertThat(folder.getTags().get(0)).isEqualTo("first");
    assertThat(folder.getVotes().get("yes")).isEqualTo(1);
    return folder;
  }

  final void anotherNodeTags(String name) throws SQLException {
    database.update("insert into tag (folder_id, name) values (" + id + ", '" + name + "')");
  }

  /** Counts the rows in which the column that the text ends with holds this test's id. */
  final long count(String tableAndCondition) throws SQLException {
    return database.query("select count(*) from " + tableAndCondition + " = " + id);
  }

  static void assertRefused(Work work) {
    assertIsRefusal(catchThrowable(work::run));
  }

  static void assertIsRefusal(Throwable thrown) {
    assertThat(causes(thrown))
        .filteredOn(LockException.class::isInstance)
        .singleElement()
        .satisfies(error -> assertThat(error).hasMessageContaining("has changed since"));
  }
}
