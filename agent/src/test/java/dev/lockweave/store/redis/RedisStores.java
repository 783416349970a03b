package dev.lockweave.store.redis;

import static dev.lockweave.store.Claims.eventually;
import static dev.lockweave.store.Claims.exclusive;
import static dev.lockweave.store.Claims.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.Reply;
import dev.lockweave.store.Store;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreSettings;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Opens stores as a rules file would, and waits on them. */
final class RedisStores {
  /** A time-out that a slow machine does not reach. */
  static final String PATIENT = "timeout: 30s";

  private RedisStores() {}

  static RedisStore patient(String url) {
    return open("url: " + url, PATIENT);
  }

  /** A store that has warmed up, from the lines under {@code store}. */
  static RedisStore open(String... lines) {
    var store = new RedisStore(settings(lines));
    store.warmedUp().orTimeout(60, TimeUnit.SECONDS).join();
    return store;
  }

  static StoreSettings settings(String... lines) {
    return RulesFile.parse("store:\n" + String.join("\n", lines).indent(2)).store;
  }

  /** The message of a request that must fail. */
  static String failure(CompletableFuture<Reply> request) {
    Throwable thrown = request.handle((reply, e) -> e).orTimeout(60, TimeUnit.SECONDS).join();
    assertThat(thrown).isInstanceOf(StoreException.class);
    return thrown.getMessage();
  }

  /** The answer to a request that is made again for as long as the store is unavailable. */
  static Reply whenBack(Supplier<CompletableFuture<Reply>> request) {
    return eventually()
        .until(() -> request.get().exceptionally(e -> null).join(), Objects::nonNull);
  }

  /** Takes a new claim as soon as the store grants one. */
  static Claim takeWhenBack(Store store, Supplier<Claim> claims) {
    return eventually()
        .until(
            claims::get,
            claim -> store.acquire(claim).exceptionally(e -> null).join() == Reply.DONE);
  }

  static Claim takeWhenBack(Store store) {
    return takeWhenBack(store, () -> exclusive(key()));
  }
}
