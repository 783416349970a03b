package dev.lockweave.store.redis;

import static dev.lockweave.store.redis.RedisEventLoop.TICK_MILLIS;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreHealth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The topics that waiters listen to: one for each channel, however many wait. Redisson keeps a
 * subscription up once it is made. This class tries again where it could not be made.
 */
final class Subscriptions {
  /** A contended key is soon waited for again, and subscribing costs a round trip. */
  private static final long LINGER_MILLIS = 200;

  private static final long MAX_RETRY_MILLIS = 10_000;
  private static final int FAILURES_TO_WARN = 2;

  private final Map<String, Subscription> byChannel = new HashMap<>();

  /** Channels have no names until the topology is known. */
  private final Set<Watcher> beforeConnecting = new HashSet<>();

  private final StoreHealth health;
  private final Subscription evictions;
  private final CompletableFuture<Boolean> firstOutcome = new CompletableFuture<>();
  private @Nullable RedissonSession session;
  private @Nullable KeyNames names;
  private int failuresWhileUp;
  private boolean refused;

  /** {@code onResubscribed} runs when an eviction may have gone unheard. */
  Subscriptions(StoreHealth health, Consumer<String> onEviction, Runnable onResubscribed) {
    this.health = health;
    evictions = new Subscription(KeyNames.EVICTIONS, onEviction, onResubscribed);
  }

  /** Completes when the first attempt to subscribe has ended, with whether it worked. */
  CompletableFuture<Boolean> firstOutcome() {
    return firstOutcome;
  }

  void use(RedissonSession connected) {
    session = connected;
    names = connected.keyNames();
    evictions.subscribe();
    byChannel.values().forEach(Subscription::subscribe);
    beforeConnecting.forEach(this::add);
    beforeConnecting.clear();
  }

  void close() {
    session = null;
  }

  void add(Watcher watcher) {
    if (names == null) {
      beforeConnecting.add(watcher);
      return;
    }
    String channel = names.channel(watcher.claim);
    Subscription subscription = byChannel.get(channel);
    if (subscription == null) {
      subscription = new Subscription(channel, message -> {}, () -> {});
      byChannel.put(channel, subscription);
      subscription.subscribe();
    }
    subscription.watchers.add(watcher);
    subscription.idleMillis = 0;
    if (subscription.active && subscription.mayHaveMissedTurn(watcher)) {
      watcher.wake.run();
    }
  }

  /**
   * Has this node's first waiter for a fair lock ask again right behind the release. If it is also
   * the first of all nodes, that saves it a round trip. If not, Redis tells it to go on waiting.
   */
  void wakeLongestWaiter(Claim released) {
    Subscription subscription = find(released);
    if (subscription != null && !subscription.watchers.isEmpty()) {
      subscription.watchers.iterator().next().wake.run();
    }
  }

  void remove(Watcher watcher) {
    Subscription subscription = find(watcher.claim);
    (subscription == null ? beforeConnecting : subscription.watchers).remove(watcher);
  }

  /** Whether a release of the claim is published to this node too. */
  boolean isSubscribedTo(Claim claim) {
    Subscription subscription = find(claim);
    return subscription != null && subscription.topic != null;
  }

  void tick() {
    evictions.retryIfDue();
    for (Iterator<Subscription> each = byChannel.values().iterator(); each.hasNext(); ) {
      Subscription subscription = each.next();
      subscription.idleMillis += subscription.watchers.isEmpty() ? TICK_MILLIS : 0;
      if (subscription.idleMillis >= LINGER_MILLIS) {
        subscription.unsubscribe();
        each.remove();
      } else {
        subscription.retryIfDue();
      }
    }
  }

  private @Nullable Subscription find(Claim claim) {
    return names == null ? null : byChannel.get(names.channel(claim));
  }

  /** A refused claim that wants to hear of releases. */
  static final class Watcher {
    private final Claim claim;
    private final Runnable wake;

    Watcher(Claim claim, Runnable wake) {
      this.claim = claim;
      this.wake = DaemonThreads.loggingErrors(wake);
    }

    /** A fair lock's message is the owner whose turn it is. Any other is meant for all waiters. */
    private boolean isWokenBy(String message) {
      return claim.terms.type != LockType.FAIR || claim.holderText.equals(message);
    }
  }

  private final class Subscription {
    final Set<Watcher> watchers = new LinkedHashSet<>();
    private final String channel;
    private final Consumer<String> onMessage;
    private final Runnable onSubscribed;

    /** Null between a failed attempt and the next. */
    @Nullable Topic topic;

    boolean active;
    long idleMillis;
    private long retryMillis = TICK_MILLIS;
    private long millisSinceFailure;

    /** Null if nothing has been heard since the subscription was last made. */
    private @Nullable String lastMessage;

    Subscription(String channel, Consumer<String> onMessage, Runnable onSubscribed) {
      this.channel = channel;
      this.onMessage = onMessage;
      this.onSubscribed = onSubscribed;
    }

    void subscribe() {
      if (session == null || names == null) {
        return;
      }
      Topic attempt =
          this.equals(evictions)
              ? session.topic(channel)
              : session.lockTopic(channel, names.slot(channel));
      topic = attempt;
      active = false;
      attempt
          .listen(this::received, this::resubscribed)
          .whenComplete((done, failure) -> attemptEnded(attempt, failure));
    }

    void retryIfDue() {
      if (topic != null && topic.hasMoved()) {
        topic.stop();
        subscribe();
      }
      if (topic == null && (millisSinceFailure += TICK_MILLIS) >= retryMillis) {
        millisSinceFailure = 0;
        retryMillis = Math.min(2 * retryMillis, MAX_RETRY_MILLIS);
        subscribe();
      }
    }

    /** An attempt that is still under way is stopped again when it ends. */
    void unsubscribe() {
      if (topic != null) {
        topic.stop();
      }
      topic = null;
      active = false;
    }

    private void attemptEnded(Topic attempt, @Nullable Throwable failure) {
      firstOutcome.complete(failure == null);
      if (!attempt.equals(topic)) {
        if (!byChannel.containsKey(channel)) {
          attempt.stop();
        }
      } else if (failure == null) {
        active = true;
        retryMillis = TICK_MILLIS;
        wakeAll();
      } else {
        topic = null;
        attempt.stop();
        if (this.equals(evictions)) {
          noteFailure(failure);
        }
      }
    }

    /**
     * A release may have come between the watcher's refusal and now. But a turn lasts until its
     * waiter has asked, so if the latest one is someone else's, this watcher's is still to come.
     */
    boolean mayHaveMissedTurn(Watcher watcher) {
      return lastMessage == null || watcher.isWokenBy(lastMessage);
    }

    private void received(String message) {
      lastMessage = message;
      onMessage.accept(message);
      for (Watcher watcher : watchers) {
        if (watcher.isWokenBy(message)) {
          watcher.wake.run();
        }
      }
    }

    private void resubscribed() {
      if (active) {
        wakeAll();
      }
    }

    private void wakeAll() {
      lastMessage = null;
      onSubscribed.run();
      watchers.forEach(watcher -> watcher.wake.run());
    }
  }

  /**
   * Redisson reports a refused subscription as a time-out. So if subscribing fails repeatedly while
   * Redis is up, Redis is taken to refuse it.
   */
  private void noteFailure(Throwable failure) {
    failuresWhileUp = health.isUp() ? failuresWhileUp + 1 : 0;
    if (!refused && session != null && failuresWhileUp >= FAILURES_TO_WARN) {
      refused = true;
      Log.warn(
          "Waiters will poll, as Redis refuses to subscribe: " + RedisErrors.describe(failure));
    }
  }
}
