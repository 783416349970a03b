package dev.lockweave.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What an operator sees of transactions, and how they fare under an attach and a database store.
 */
@Tag("all")
class OpenTransactionsIT {
  private static final String CASES = "jdbc.OpenTransactionCases";

  @Test
  void anAttachReachesOpenTransactionsAndADetachWaitsForThem() throws IOException {
    Jvm jvm = Node.jvm(Provider.HIBERNATE_7, List.of(CASES));
    Files.writeString(jvm.rulesFile(), Node.rules(Servers.redisStore()));
    try (Node node = Node.of(jvm.start())) {
      node.assertPasses(CASES + "#beginWithoutTheAgent");
      Jvm.command("attach", node.process().pid(), "--rules", jvm.rulesFile()).run().awaitSuccess();
      node.assertPasses(CASES + "#aConnectionFromBeforeTheAttachKeepsTheLock");
      node.assertPasses(CASES + "#anEntityManagerFromBeforeTheAttachKeepsTheLock");
      node.assertPasses(CASES + "#anXaConnectionFromBeforeTheAttachKeepsTheLock");

      Set<String> others = Servers.REDIS.jedis().keys("*:account:*");
      node.assertPasses(CASES + "#forgetToCommit");
      Jvm.command("detach", node.process().pid()).run().awaitSuccess();
      Set<String> held = Servers.REDIS.jedis().keys("*:account:*");
      held.removeAll(others);
      assertThat(held).hasSize(1);
      node.assertPasses(CASES + "#commitAtLast");
      await().until(() -> !Servers.REDIS.jedis().exists(held.iterator().next()));
    }
  }

  @Test
  void theLogAndTheLocksCommandSayWhereATransactionCameFrom() throws IOException {
    Jvm jvm =
        Node.jvm(Provider.HIBERNATE_7, List.of(CASES)).rules(Node.rules(Servers.redisStore()));
    try (Node node = Node.of(jvm.start())) {
      node.assertPasses(CASES + "#callFromThreeMethodsTwice");
      node.assertPasses(CASES + "#forgetToCommit");
      String origin = "a JDBC transaction on " + Servers.POSTGRES.url();
      String caller = "OpenTransactionCases#forgetToCommit called com.acme.persistence.Locked#run";

      assertThat(node.process().awaitErrorLine("The method has returned")).contains(origin, caller);
      node.assertPasses(CASES + "#forgetToCommitAnEntity");
      node.assertPasses(CASES + "#forgetToCommitABranch");
      String branch = "an XA branch on " + Servers.POSTGRES.url();
      await()
          .atMost(Child.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(Jvm.command("locks", "--rules", jvm.rulesFile()).run().stdout())
                      .anySatisfy(line -> assertThat(line).contains(origin, caller))
                      .anySatisfy(line -> assertThat(line).contains(branch, "ABranch called"))
                      .anySatisfy(
                          line -> assertThat(line).contains("a JPA or", "AnEntity called")));
      assertThat(node.process().stderr())
          .filteredOn(line -> line.contains("may be stale"))
          .satisfiesExactly(
              line -> assertThat(line).contains("OpenTransactionCases#readThenLock instead"),
              line -> assertThat(line).contains("OpenTransactionCases#alsoReadThenLock instead"));
    }
  }

  @Test
  void anApplicationsClassLoaderIsNotPinned() throws IOException {
    Jvm jvm =
        Node.jvm(Provider.HIBERNATE_7, List.of(CASES)).rules(Node.rules(Servers.redisStore()));
    try (Node node = Node.of(jvm.options("-XX:SoftRefLRUPolicyMSPerMB=0").start())) {
      node.assertPasses(CASES + "#anUndeployedApplicationIsCollected");
    }
  }

  @Test
  void theStoresOwnConnectionsAreNotTakenForTheApplications() throws IOException {
    String cases = "jdbc.ConnectionCases";
    Jvm jvm = Node.jvm(Provider.HIBERNATE_7, List.of(cases));
    String store = Servers.POSTGRES.store().replace("}", ", timeout: 60s}");
    try (Node node = Node.of(jvm.rules(Node.rules(store)).start())) {
      node.assertPasses(cases + "#anAutoCommitWriteKeepsNoLock");
      node.assertPasses(cases + "#aConnectionThatOnlyReadKeepsNoLock");
      node.assertPasses(cases + "#anOuterLockWaitsForWhatANestedCallWrote");
      node.assertPasses(cases + "#theLockWaitsForEveryConnectionThatTheBodyWroteTo");
    }
  }
}
