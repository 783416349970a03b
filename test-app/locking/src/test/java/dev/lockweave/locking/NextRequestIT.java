package dev.lockweave.locking;

import static dev.lockweave.locking.AppNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.FaultProxy;
import dev.lockweave.harness.RedisServer;
import dev.lockweave.locking.AppNode.Command;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client's call ends on a node that is slow to reach Redis, and its next one goes to another. */
@Tag("all")
class NextRequestIT {
  private static final String RAN = "returned null";

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @AutoClose private static final FaultProxy LINK = FaultProxy.to(REDIS.port());
  @AutoClose private static final AppNode FAR = AppNode.on(LINK.url());
  @AutoClose private static final AppNode NEAR = AppNode.on(REDIS.url());

  @AfterEach
  void heal() {
    LINK.heal();
  }

  @ParameterizedTest
  @CsvSource({
    "noWait, return, noWait",
    "exclusive, return, noWait",
    "exclusive, throw, noWait",
    "transferSoon, return, transferSoon",
    "dedupe, throw, dedupe"
  })
  void aCallThatWouldNotWaitFindsTheKeyFree(String first, String ending, String next) {
    String key = first + "-" + ending;
    Command call = FAR.enter(first, key);
    LINK.holdRequests();

    call.signal(ending);
    await().during(Duration.ofMillis(300)).until(() -> !call.hasEnded());
    LINK.heal();
    call.outcome();

    assertThat(NEAR.callAndFinish(next, key)).isEqualTo(RAN);
  }

  /** This also shows that the next request can get ahead of a release that nobody waits for. */
  @Test
  void aCallThatDoesWaitRunsOnceTheReleaseHasArrived() {
    Command first = FAR.enter("fixed", "k");
    LINK.holdRequests();
    assertThat(first.finish()).isEqualTo(RAN);

    Command next = NEAR.call("fixed", "k");
    eventually(() -> !REDIS.jedis().pubsubChannels("*lockweave:fixed:k*").isEmpty());
    assertThat(next.hasEntered()).isFalse();
    LINK.heal();

    assertThat(next.finish()).isEqualTo(RAN);
  }
}
