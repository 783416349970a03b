package com.acme.persistence.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import com.acme.persistence.jpa.JpaUnit;
import dev.lockweave.harness.Child;
import jakarta.persistence.EntityManager;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.PreparedStatement;
import org.junit.jupiter.api.Test;

/** Steps between which the forking test attaches the agent, or reads its log and its commands. */
class OpenTransactionCases extends AccountCases {
  private static JdbcUnit unit;
  private static EntityManager entities;
  private static PreparedStatement update;
  private static XaUnit branch;

  OpenTransactionCases() {
    super(Database.POSTGRES);
  }

  @Test
  void beginWithoutTheAgent() throws Exception {
    unit = new JdbcUnit(database.begin());
    update = unit.connection().prepareStatement("update account set balance = 1 where id = ?");
    entities = JpaUnit.begin(database).entities();
    branch = new XaUnit(XaUnit.connect(database));
    branch.connection.setAutoCommit(false);
  }

  @Test
  void aConnectionFromBeforeTheAttachKeepsTheLock() throws Exception {
    update.setLong(1, id);
    Locked.run(id, update::executeUpdate);
    assertThat(isLocked()).isTrue();
    unit.commit();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void anEntityManagerFromBeforeTheAttachKeepsTheLock() throws Exception {
    Locked.run(id, () -> new JpaUnit(entities).deposit(id));
    assertThat(isLocked()).isTrue();
    entities.getTransaction().commit();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void anXaConnectionFromBeforeTheAttachKeepsTheLock() throws Exception {
    branch.start();
    Locked.run(id, () -> branch.deposit(id));
    branch.prepare();
    assertThat(isLocked()).isTrue();
    branch.commitPrepared();
    assertThat(isLocked()).isFalse();
  }

  @Test
  void forgetToCommit() throws Exception {
    unit = new JdbcUnit(database.begin());
    Locked.run(id, () -> unit.deposit(id));
  }

  @Test
  void forgetToCommitABranch() throws Exception {
    branch = new XaUnit(XaUnit.connect(database)).start();
    Locked.run(id, () -> branch.deposit(id));
  }

  @Test
  void forgetToCommitAnEntity() throws Exception {
    entities = JpaUnit.begin(database).entities();
    Locked.run(id, () -> new JpaUnit(entities).deposit(id));
  }

  @Test
  void commitAtLast() throws Exception {
    unit.commit();
  }

  @Test
  void callFromThreeMethodsTwice() throws Exception {
    for (int i = 0; i < 2; i++) {
      try (JdbcUnit open = new JdbcUnit(database.begin())) {
        onlyLock(open);
        readThenLock(open);
        alsoReadThenLock(open);
      }
    }
  }

  private void onlyLock(JdbcUnit open) throws Exception {
    Locked.run(id, () -> open.deposit(id));
    open.commit();
  }

  private void readThenLock(JdbcUnit open) throws Exception {
    open.read(id);
    Locked.run(id, () -> open.deposit(id));
    open.commit();
  }

  private void alsoReadThenLock(JdbcUnit open) throws Exception {
    open.read(id);
    Locked.run(id, () -> open.deposit(id));
    open.commit();
  }

  @Test
  void anUndeployedApplicationIsCollected() throws Exception {
    WeakReference<ClassLoader> loader = runApplication();
    await()
        .atMost(Child.PATIENCE)
        .until(
            () -> {
              System.gc();
              return loader.get() == null;
            });
  }

  /** The application brings its own driver, and leaves a connection open that has only read. */
  private WeakReference<ClassLoader> runApplication() throws Exception {
    URL[] path = {
      UndeployedApplication.class.getProtectionDomain().getCodeSource().getLocation(),
      org.mariadb.jdbc.Driver.class.getProtectionDomain().getCodeSource().getLocation()
    };
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(UndeployedApplication.class.getName())
          .getMethod("run", long.class)
          .invoke(null, id);
      return new WeakReference<>(loader);
    }
  }
}
