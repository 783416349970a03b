package dev.lockweave.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.host.Log;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.local.LocalStore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatusPublisherTest {
  private final LocalStore store = new LocalStore();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final StatusPublisher one = new StatusPublisher(store);
  private final StatusPublisher other = new StatusPublisher(store);

  @BeforeEach
  void listen() {
    Log.to(log::add);
  }

  @AfterEach
  void close() {
    Log.toStandardError();
    store.close();
  }

  @Test
  void eachNodeLogsADisagreementOnceAndForgetsItWhenItIsPutRight() {
    for (int i = 0; i < 5; i++) {
      publish(one, "one", "order");
      publish(other, "other", "site");
    }
    assertThat(log).filteredOn(line -> line.contains("Nodes disagree")).hasSize(2);
    assertThat(one.disagreements()).isEqualTo(1);

    publish(other, "other", "order");
    publish(one, "one", "order");
    assertThat(one.disagreements()).isZero();
  }

  @Test
  void whatACrashedNodeLeftBehindIsNoDisagreement() {
    publish(other, "other", "site");
    for (int i = 0; i < 5; i++) {
      publish(one, "one", "order");
    }

    assertThat(log).noneMatch(line -> line.contains("Nodes disagree"));
  }

  private static void publish(StatusPublisher publisher, String id, String key) {
    String rules = "rules: [{method: a.B#c, name: stock, key: " + key + "}]";
    publisher.publish(
        new NodeIdentity(id, id, "1"),
        TestStatus.snapshot(rules, List.of("order", "site"), methodFactory -> {}));
  }
}
