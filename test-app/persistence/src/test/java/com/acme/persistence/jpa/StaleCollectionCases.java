package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.Locked;
import com.acme.persistence.Work;
import jakarta.persistence.EntityManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** Each test runs once for each kind of collection, which it has loaded before the lock. */
class StaleCollectionCases extends OpenSessionCases {
  private CollectionKind kind;
  private long ownerId;
  private long firstTrack;
  private Object owner;

  @Test
  void aCollectionOfAnArgumentIsLoadedAgain() {
    forEachKind(this::assertIsLoadedAgain);
  }

  /** From its first write on, EclipseLink reads past its shared cache. */
  @Test
  void aCollectionOfAnArgumentIsLoadedAgainAfterAWrite() {
    forEachKind(
        () -> {
          // EclipseLink cannot commit once it has loaded such a map after a write, with or without
          // a lock.
          if (kind != CollectionKind.EMBEDDED_KEYS) {
            unit.execute("update account set daily = 1 where id = " + id);
            assertIsLoadedAgain();
          }
        });
  }

  private void assertIsLoadedAgain() throws Exception {
    String current = anotherNodeChangesIt();
    Locked.runWith(
        id,
        owner,
        () -> {
          assertThat(kind.describe(owner)).isEqualTo(current);
          add();
        });
    assertCommitsWhatTheSessionHas();
  }

  @Test
  void aCollectionThatTheCallerChangedStopsTheCommitIfItsRowsHaveChanged() {
    forEachKind(
        () -> {
          add();
          String current = anotherNodeChangesIt();
          assertRefused(
              () -> {
                Locked.runWith(id, owner, this::add);
                unit.commit();
              });
          assertThat(stored()).isEqualTo(current);
        });
  }

  @Test
  void aBodyThatReachesTheOwnerThroughAFieldDoesNotChangeAStaleCollection() {
    forEachKind(() -> assertSeesCurrentRowsOrIsRefused(this::add));
  }

  @Test
  void aBodyThatReachesTheOwnerThroughAFieldDoesNotUpdateItFromAStaleCollection() {
    forEachKind(() -> assertSeesCurrentRowsOrIsRefused(this::rename));
  }

  @Test
  void theChangesOfTheCallerAndTheBodyCommitIfTheRowsAreAsTheyWere() {
    forEachKind(
        () -> {
          add();
          String callers = kind.describe(owner);
          Locked.runWith(
              id,
              owner,
              () -> {
                assertThat(kind.describe(owner)).isEqualTo(callers);
                add();
              });
          assertCommitsWhatTheSessionHas();
        });
  }

  @Test
  void whatTheSessionItselfWroteToACollectionIsNoChange() {
    forEachKind(
        () -> {
          add();
          unit.entities().flush();
          add();
          Locked.run(id, this::add);
          unit.entities().flush();
          Locked.run(nextId(), this::add);
          assertCommitsWhatTheSessionHas();

          unit.entities().getTransaction().begin();
          add();
          Locked.run(id, () -> unit.deposit(id));
          assertCommitsWhatTheSessionHas();
        });
  }

  @Test
  void theCollectionOfAnEntityThatTheSessionCreatedCommits() {
    forEachKind(
        () -> {
          ownerId = nextId();
          owner = kind.owner == Tour.class ? new Tour(ownerId) : new Playlist(ownerId);
          add();
          unit.entities().persist(owner);
          unit.entities().flush();
          Locked.run(id, this::add);
          assertCommitsWhatTheSessionHas();
        });
  }

  @Test
  void aVersionDoesNotVouchForACollectionThatItDoesNotCover() throws Exception {
    Customer customer = unit.entities().find(Customer.class, id);
    assertThat(customer.getAccounts().size()).isEqualTo(1);
    database.update(
        "insert into account (id, balance, daily, owner_id) values (-"
            + id
            + ", 0, 0, "
            + id
            + ")");
    Locked.run(id, () -> List.copyOf(customer.getAccounts()).forEach(each -> customer.addPoint()));
    Throwable refusal = catchThrowable(unit::commit);
    if (refusal != null) {
      assertIsRefusal(refusal);
    }
    assertThat(database.query("select points from customer where id = " + id))
        .isEqualTo(refusal == null ? 2 : 0);
  }

  private void assertSeesCurrentRowsOrIsRefused(Work write) throws SQLException {
    String current = anotherNodeChangesIt();
    AtomicReference<String> seen = new AtomicReference<>();
    Throwable refusal =
        catchThrowable(
            () -> {
              Locked.run(
                  id,
                  () -> {
                    seen.set(kind.describe(owner));
                    write.run();
                  });
              unit.commit();
            });
    if (refusal == null) {
      assertThat(seen).hasValue(current);
    } else {
      assertIsRefusal(refusal);
      assertThat(stored()).isEqualTo(current);
    }
  }

  private void assertCommitsWhatTheSessionHas() {
    String expected = kind.describe(owner);
    unit.commit();
    assertThat(stored()).isEqualTo(expected);
  }

  private void add() {
    kind.add(owner, nextId(), unit.entities());
  }

  private void rename() {
    if (owner instanceof Playlist playlist) {
      playlist.setTitle("new");
    } else {
      ((Tour) owner).setTitle("new");
    }
  }

  private String anotherNodeChangesIt() throws SQLException {
    String before = stored();
    runForOwner(kind.change);
    String after = stored();
    assertThat(after).isNotEqualTo(before);
    return after;
  }

  private String stored() {
    EntityManager entities = JpaUnit.uncachedFactory().createEntityManager();
    try {
      return kind.describe(entities.find(kind.owner, ownerId));
    } finally {
      entities.close();
    }
  }

  private void forEachKind(Work test) {
    List<String> failures = new ArrayList<>();
    for (CollectionKind each : CollectionKind.values()) {
      Throwable failure =
          catchThrowable(
              () -> {
                load(each);
                test.run();
              });
      if (failure != null) {
        failure.printStackTrace();
        failures.add(each + ": " + failure);
      }
      end();
      begin();
    }
    assertThat(failures).isEmpty();
  }

  private void load(CollectionKind next) throws SQLException {
    kind = next;
    ownerId = nextId();
    firstTrack = nextId();
    nextId();
    runForOwner(
        "insert into "
            + kind.owner.getSimpleName()
            + " (id) values (:id); insert into track (id) values (:a), (:b); "
            + kind.fill);
    owner = unit.entities().find(kind.owner, ownerId);
    kind.describe(owner);
  }

  private void runForOwner(String sql) throws SQLException {
    database.update(
        sql.replace(":id", Long.toString(ownerId))
            .replace(":a", Long.toString(firstTrack))
            .replace(":b", Long.toString(firstTrack + 1)));
  }
}
