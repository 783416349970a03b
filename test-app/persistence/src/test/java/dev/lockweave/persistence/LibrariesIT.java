package dev.lockweave.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lockweave.harness.Jvm;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs each library's cases in a JVM that has the agent, and its races in two. */
@Tag("all")
class LibrariesIT {
  private static final int DEPOSITS = 200;

  @TestFactory
  Stream<DynamicTest> jdbcAndMyBatis() throws IOException {
    return run(
        Provider.HIBERNATE_7,
        List.of(
            "jdbc.PooledJdbcCases",
            "jdbc.ConnectionCases",
            "jdbc.PooledXaCases",
            "jdbc.XaCases$OnPostgres",
            "jdbc.XaCases$OnMariaDb",
            "jdbc.TransactionSqlCases$OnPostgres",
            "jdbc.TransactionSqlCases$OnMariaDb",
            "jdbc.UnansweredCommitCases",
            "jdbc.StoredFunctionCases",
            "jdbc.SnapshotCases",
            "jdbc.MyBatisCases"));
  }

  @TestFactory
  Stream<DynamicTest> hibernate7() throws IOException {
    return runJpa(Provider.HIBERNATE_7);
  }

  @TestFactory
  Stream<DynamicTest> hibernate6() throws IOException {
    return runJpa(Provider.HIBERNATE_6);
  }

  @TestFactory
  Stream<DynamicTest> hibernate5() throws IOException {
    return runJpa(Provider.HIBERNATE_5);
  }

  @TestFactory
  Stream<DynamicTest> hibernate4() throws IOException {
    return runJpa(Provider.HIBERNATE_4);
  }

  @TestFactory
  Stream<DynamicTest> eclipseLink4() throws IOException {
    return runJpa(Provider.ECLIPSELINK_4);
  }

  @TestFactory
  Stream<DynamicTest> eclipseLink2() throws IOException {
    return runJpa(Provider.ECLIPSELINK_2);
  }

  private static Stream<DynamicTest> runJpa(Provider provider) throws IOException {
    List<String> classes =
        Stream.of(
                "JpaCases",
                "ReadOnlyTransactionCases",
                "StaleEntityCases",
                "StaleValueCases",
                "DeletedRowCases",
                "InheritanceCases",
                "ReadOnlyEntityCases",
                "StaleCollectionCases",
                "StaleEntityOnMariaDbCases",
                "EclipseLinkCriteriaCases",
                "HibernateCases",
                "Hibernate6Cases",
                "HibernateKeyCases",
                "HibernateXmlCases",
                "HibernateMappingCases",
                "HibernateAssociationCases",
                "HibernateCollectionCases",
                "HibernateCacheCases")
            .filter(provider::canRun)
            .map("jpa."::concat)
            .toList();
    return run(provider, classes);
  }

  private static Stream<DynamicTest> run(Provider provider, List<String> classes)
      throws IOException {
    Jvm jvm = Node.jvm(provider, classes).rules(Node.rules(Servers.redisStore()));
    List<Node> nodes = List.of(jvm.start(), jvm.start()).stream().map(Node::of).toList();
    List<String> tests = nodes.get(0).tests();
    assertThat(tests).extracting(test -> test.split("#")[0]).containsAll(classes);
    return tests.stream()
        .map(test -> dynamicTest(test, () -> run(test, nodes)))
        .onClose(() -> nodes.forEach(Node::close));
  }

  private static void run(String test, List<Node> nodes) {
    if (!test.contains("#race")) {
      nodes.get(0).assertPasses(test);
      return;
    }
    long account = Servers.openAccount(Servers.POSTGRES);
    Servers.REDIS.jedis().mset("racers", "0", "contested-account", Long.toString(account));
    nodes.forEach(node -> node.start(test));
    nodes.forEach(node -> node.assertPassed(test));
    int balance = Servers.balance(Servers.POSTGRES, account);
    if (test.endsWith("WithReleaseOnReturn")) {
      assertThat(balance).as(test).isBetween(1, DEPOSITS - 1);
    } else {
      assertThat(balance).as(test).isEqualTo(DEPOSITS);
    }
  }
}
