package dev.lockweave.store;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Ways to see an outage, and to wait for its end. */
public final class Outages {
  private Outages() {}

  /** The message of a request that must fail. */
  public static String failure(CompletableFuture<StoreReply> request) {
    Throwable thrown = request.handle((reply, e) -> e).orTimeout(60, TimeUnit.SECONDS).join();
    assertThat(thrown).isInstanceOf(StoreException.class);
    return thrown.getMessage();
  }

  /** The answer to a request that is made again for as long as the store is unavailable. */
  public static StoreReply whenBack(Supplier<CompletableFuture<StoreReply>> request) {
    return eventually()
        .until(() -> request.get().exceptionally(e -> null).join(), Objects::nonNull);
  }

  /** Takes a new claim as soon as the store grants one. */
  public static Claim takeWhenBack(LockStore store, Supplier<Claim> claims) {
    return eventually()
        .until(
            claims::get,
            claim -> store.acquire(claim).exceptionally(e -> null).join() == StoreReply.DONE);
  }

  public static Claim takeWhenBack(LockStore store) {
    return takeWhenBack(store, () -> exclusive(key()));
  }
}
