package dev.lockweave.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.store.StoreRequest.Kind;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutstandingClaimsTest {
  private final OutstandingClaims claims =
      new OutstandingClaims(Duration.ofSeconds(30), new EndedWindows(10));

  @Test
  void aLockIsPutBackUntilItsReleaseHasBeenSent() {
    StoreRequest release = grantAndRelease(Claims.exclusive("k"), false);
    assertThat(claims.restoreRequests(key -> true)).hasSize(1);

    release.sent = true;

    assertThat(claims.restoreRequests(key -> true)).isEmpty();
  }

  @Test
  void onceItsReleaseHasBeenSentOnlyTheWindowOfACallIsPutBack() {
    grantAndRelease(Claims.claim(LockType.ONCE, "k"), true).sent = true;

    assertThat(claims.restoreRequests(key -> true)).singleElement().matches(r -> r.keepWindow);
  }

  private StoreRequest grantAndRelease(Claim claim, boolean keepWindow) {
    var acquire = new StoreRequest(Kind.ACQUIRE, claim, claim.holderText, false);
    acquire.sentAt = System.nanoTime();
    claims.answered(acquire, StoreReply.DONE);
    var release = new StoreRequest(Kind.RELEASE, claim, claim.holderText, keepWindow);
    claims.releaseRequested(release);
    return release;
  }
}
