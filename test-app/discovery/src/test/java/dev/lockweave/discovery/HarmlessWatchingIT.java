package dev.lockweave.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An application gets the same results while it is watched, and keeps its heap. */
@Tag("all")
class HarmlessWatchingIT {
  private static CorpusDatabase database;
  private static Child node;

  @BeforeAll
  static void start() throws SQLException {
    database = new CorpusDatabase();
    node = Discover.ready(database.node().on(Jdk.JAVA_8));
    Discover.call(node, "UnusualJdbc.open");
  }

  @AfterAll
  static void stop() throws SQLException {
    node.close();
    database.close();
  }

  @Test
  void callsGiveTheSameResults() throws Exception {
    String lobs = "returned [[1, 1], 1, 2, true, s, r, 0, true, s, t, 7, false, false, -1, true]";
    assertThat(node.ask("UnusualJdbc.useLobsAndStreams")).isEqualTo(lobs);
    assertThat(node.ask("UnusualJdbc.readFromStreamingDriver")).isEqualTo("returned 42");

    try (Child command = Discover.start(node, "--json")) {
      String[] answers = {
        node.ask("UnusualJdbc.useLobsAndStreams"),
        node.ask("UnusualJdbc.readFromStreamingDriver"),
        node.ask("UnusualJdbc.queryOnThreadWithHashCode")
      };
      JsonObject report = Discover.finishAsJson(command);

      assertThat(answers).containsExactly(lobs, "returned 42", "returned 0");
      assertThat(report.getLong("analysedStatements")).isEqualTo(6);
    }
  }

  @Test
  void aClassKeepsItsTypeAnnotations() {
    try (Child command = Discover.start(node)) {
      Discover.finish(command);
    }
    assertThat(node.ask("UnusualJdbc.typeAnnotations")).isEqualTo("returned 1");
  }

  @Test
  void aConnectionThatTheApplicationSharesIsNotBorrowed() {
    try (Child command = Discover.start(node)) {
      Discover.call(node, "RacingJdbc.register anna anna@example.com");
      Discover.call(node, "UnusualJdbc.insertWithoutCommit");
      Discover.call(node, "UnusualJdbc.insertWithoutCommit");

      assertThat(Discover.finish(command)).contains("unique constraint covers (email), so");
    }
    assertThat(node.ask("UnusualJdbc.commitAndCount")).isEqualTo("returned 2");
  }

  @Test
  void longStatementsAndManyThreadsFitInASmallHeap() throws Exception {
    try (Child small =
        Discover.ready(database.node().options("-Xmx48m", "-XX:+ExitOnOutOfMemoryError"))) {
      Discover.call(small, "UnusualJdbc.open");
      try (Child command = Discover.start(small, "--json")) {
        Discover.call(small, "UnusualJdbc.insertRows 2000");
        Discover.call(small, "UnusualJdbc.abandonStatements 100");
        JsonObject report = Discover.finishAsJson(command);

        assertThat(report.getBoolean("complete")).as("%s", small.stdout()).isTrue();
        assertThat(report.getLong("analysedStatements")).isEqualTo(1);
      }
    }
  }
}
