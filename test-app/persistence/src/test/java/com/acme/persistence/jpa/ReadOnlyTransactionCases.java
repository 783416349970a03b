package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.acme.persistence.Locked;
import com.acme.persistence.Work;
import dev.lockweave.LockLostException;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A transaction keeps a lock if it has anything to write, and only then. */
class ReadOnlyTransactionCases extends OpenSessionCases {
  private void assertKeepsTheLock(Work body) throws Exception {
    Locked.run(id, body);
    assertThat(isLocked()).isTrue();
    unit.commit();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aTransactionThatOnlyReadKeepsNoLock() throws Exception {
    loadFolder();
    Locked.run(id, () -> unit.account(id).getEntries().size());
    assertThat(isLocked()).isFalse();
    assertKeepsTheLock(() -> unit.deposit(id));
    unit.entities().getTransaction().begin();
    Locked.run(id, () -> unit.read(id));
    assertThat(isLocked()).isFalse();
  }

  @Test
  void aChangeToAnEntityThatTheAgentNeverSeesKeepsIt() throws Exception {
    assertKeepsTheLock(unit.account(id)::deposit);
  }

  @Test
  void aChangedEmbeddedValueKeepsIt() throws Exception {
    assertKeepsTheLock(() -> unit.account(id).getLimits().raise());
  }

  @Test
  void aNewEntityKeepsIt() throws Exception {
    assertKeepsTheLock(() -> unit.entities().persist(new Account(nextId(), null)));
  }

  @Test
  void aRemovedEntityKeepsIt() throws Exception {
    assertKeepsTheLock(() -> unit.entities().remove(unit.account(id)));
  }

  @Test
  void anElementAddedToACollectionThatIsNotLoadedKeepsIt() throws Exception {
    Account account = unit.account(id);
    assertKeepsTheLock(() -> account.getEntries().add(new Entry(nextId(), account)));
  }

  @Test
  void aChangedCollectionKeepsIt() throws Exception {
    Folder folder = loadFolder();
    assertKeepsTheLock(() -> folder.getTags().add("new"));
  }

  @Test
  void aReplacedCollectionKeepsIt() throws Exception {
    Folder folder = loadFolder();
    assertKeepsTheLock(() -> folder.setTags(new ArrayList<String>()));
  }

  @Test
  void aFlushedChangeKeepsItAndALossStopsItsCommit() throws Exception {
    Locked.run(
        id,
        () -> {
          unit.deposit(id);
          unit.entities().flush();
        });
    loseTheLock();
    assertThat(causes(catchThrowable(unit::commit)))
        .hasAtLeastOneElementOfType(LockLostException.class);
    assertThat(balance()).isZero();
  }

  @Test
  void anUpdateQueryKeepsIt() throws Exception {
    String update = "update Account a set a.balance = 1 where a.id = " + id + "L";
    assertKeepsTheLock(() -> unit.entities().createQuery(update).executeUpdate());
  }

  @Test
  void aCallbackOfTheCommitRunsOnceAndReentersTheLock() throws Exception {
    Folder folder = loadFolder();
    AtomicInteger reentries = new AtomicInteger();
    folder.onUpdate(() -> reentries.addAndGet(Locked.isFree(id) ? 1 : 100));
    assertKeepsTheLock(() -> folder.setTitle("new"));
    assertThat(reentries).hasValue(1);
  }
}
