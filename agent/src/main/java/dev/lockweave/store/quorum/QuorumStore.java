package dev.lockweave.store.quorum;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreHealth;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreSettings;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Exclusive, dedupe and once locks that survive the loss of a minority of the servers. */
public final class QuorumStore implements LockStore {
  private final StoreHealth health = new StoreHealth();
  private final MajorityRequests quorum;

  /**
   * The last unanswered request about each key. An acquire can take several rounds, and later
   * requests must wait for it.
   */
  private final Map<String, CompletableFuture<?>> last = new ConcurrentHashMap<>();

  private volatile Runnable renewAll = () -> {};

  /** Returns at once, and connects in the background. */
  public QuorumStore(StoreSettings settings) {
    quorum = new MajorityRequests(settings, health);
    for (QuorumServer member : quorum.members) {
      member.store.health().onRoundTrip(health::roundTrip);
      member.store.onPossibleLoss(
          () -> {
            quorum.heartbeat.pollSoon(member);
            renewAll.run();
          });
    }
    quorum.heartbeat.start();
  }

  @Override
  public CompletableFuture<StoreReply> acquire(Claim claim) {
    return inOrder(claim.key, () -> quorum.acquire(claim));
  }

  @Override
  public CompletableFuture<StoreReply> renew(Claim claim, String holder) {
    return inOrder(claim.key, () -> quorum.renew(claim, holder));
  }

  @Override
  public CompletableFuture<StoreReply> release(Claim claim, boolean keepWindow) {
    return inOrder(claim.key, () -> quorum.release(claim, keepWindow));
  }

  @Override
  public Watch watch(Claim claim, Runnable wake) {
    return quorum.watches.watch(claim, wake);
  }

  @Override
  public void onPossibleLoss(Runnable renewAll) {
    this.renewAll = renewAll;
  }

  @Override
  public CompletableFuture<Void> warmedUp() {
    return quorum.heartbeat.warmedUp;
  }

  @Override
  public StoreAdmin admin() {
    return new QuorumAdmin(quorum.members, quorum.trust, warmedUp());
  }

  @Override
  public StoreHealth health() {
    return health;
  }

  @Override
  public void close() {
    quorum.close();
  }

  private CompletableFuture<StoreReply> inOrder(
      String key, Supplier<CompletableFuture<StoreReply>> request) {
    CompletableFuture<StoreReply> result = new CompletableFuture<>();
    CompletableFuture<?> before = last.put(key, result);
    (before == null ? warmedUp() : before)
        .whenComplete(
            (earlier, earlierFailure) -> {
              CompletableFuture<StoreReply> answer = request.get();
              // Each answer starts the next request, so a run of ready answers would overflow the
              // stack.
              Executor executor =
                  answer.isDone() ? task -> quorum.after(0, NANOSECONDS, task) : Runnable::run;
              answer.whenCompleteAsync(
                  (reply, outage) -> end(key, result, reply, outage), executor);
            });
    return result;
  }

  private void end(
      String key,
      CompletableFuture<StoreReply> result,
      StoreReply reply,
      @Nullable Throwable outage) {
    last.remove(key, result);
    if (outage == null) {
      result.complete(reply);
    } else {
      result.completeExceptionally(outage);
    }
  }
}
