package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The channels that waiters listen on: one subscription for each, however many wait. */
final class Subscriptions {
  /** A contended key is soon waited for again, and subscribing costs a round trip. */
  private static final long LINGER_MILLIS = 200;

  private static final long RETRY_MILLIS = 1000;

  private final Masters masters;
  private final Map<String, Topic> topics = new HashMap<>();

  /** Watchers that came before the masters were found, when channels had no names yet. */
  private final Set<Watcher> early = new HashSet<>();

  Subscriptions(Masters masters) {
    this.masters = masters;
  }

  void add(Watcher watcher) {
    Names names = masters.names();
    if (names == null) {
      early.add(watcher);
      return;
    }
    Topic topic =
        topics.computeIfAbsent(
            names.channel(watcher.claim), channel -> new Topic(channel, watcher.claim, names));
    watcher.topic = topic;
    topic.watchers.add(watcher);
    topic.idleMillis = 0;
    if (topic.isLive()) {
      watcher.wake();
    } else {
      subscribe(topic);
    }
  }

  void remove(Watcher watcher) {
    early.remove(watcher);
    if (watcher.topic != null) {
      watcher.topic.watchers.remove(watcher);
    }
  }

  /** Whether a release of the claim is published to this node too. */
  boolean hears(Claim claim) {
    Names names = masters.names();
    Topic topic = names == null ? null : topics.get(names.channel(claim));
    return topic != null && topic.wire != null;
  }

  void confirmed(Wire wire, String channel, boolean subscribed) {
    Topic topic = topics.get(channel);
    if (topic != null && topic.wire == wire) {
      topic.confirmed = subscribed;
      topic.refused = !subscribed;
      if (subscribed) {
        topic.watchers.forEach(Watcher::wake);
      }
    }
  }

  /** An error names no channel, so it may concern any that is not yet confirmed. */
  void refused(Wire wire) {
    topics.values().forEach(topic -> topic.refused |= topic.wire == wire && !topic.confirmed);
  }

  /** A fair lock's message is the owner whose turn it is. */
  void published(String channel, String message) {
    Topic topic = topics.get(channel);
    if (topic != null) {
      for (Watcher watcher : topic.watchers) {
        if (watcher.claim.terms.type != LockType.FAIR || watcher.claim.owner.equals(message)) {
          watcher.wake();
        }
      }
    }
  }

  void subscribeAll() {
    topics.values().forEach(this::subscribe);
  }

  void tick() {
    new ArrayList<>(early).forEach(this::add);
    early.clear();
    for (Iterator<Topic> each = topics.values().iterator(); each.hasNext(); ) {
      Topic topic = each.next();
      topic.idleMillis = topic.watchers.isEmpty() ? topic.idleMillis + Masters.TICK_MILLIS : 0;
      topic.refusedMillis = topic.refused ? topic.refusedMillis + Masters.TICK_MILLIS : 0;
      if (topic.idleMillis >= LINGER_MILLIS) {
        topic.moveTo(null);
        each.remove();
      } else {
        subscribe(topic);
      }
    }
  }

  /** Follows the key to its master, and asks again if Redis refused or ended the subscription. */
  private void subscribe(Topic topic) {
    Link link = masters.linkOf(topic.key);
    Wire wire = link == null ? null : link.feed.wire();
    if (wire != topic.wire || topic.refusedMillis >= RETRY_MILLIS) {
      topic.moveTo(wire);
    }
  }

  /** A refused claim that wants to hear of releases. */
  static final class Watcher {
    private final Claim claim;
    private final Runnable wake;
    private @Nullable Topic topic;

    Watcher(Claim claim, Runnable wake) {
      this.claim = claim;
      this.wake = wake;
    }

    private void wake() {
      try {
        wake.run();
      } catch (RuntimeException bug) {
        Log.error("Waking a waiter went wrong", bug);
      }
    }
  }

  private static final class Topic {
    final String channel;
    final String key;
    final boolean sharded;
    final Set<Watcher> watchers = new LinkedHashSet<>();
    @Nullable Wire wire;
    boolean confirmed;
    boolean refused;
    long refusedMillis;
    long idleMillis;

    Topic(String channel, Claim claim, Names names) {
      this.channel = channel;
      key = claim.key;
      sharded = names.sharded;
    }

    boolean isLive() {
      return confirmed && wire != null && !wire.closed.isDone();
    }

    void moveTo(@Nullable Wire next) {
      if (wire != null && wire != next) {
        wire.send(reply -> {}, sharded ? "SUNSUBSCRIBE" : "UNSUBSCRIBE", channel);
      }
      wire = next;
      confirmed = false;
      refused = false;
      refusedMillis = 0;
      if (next != null) {
        next.send(reply -> {}, sharded ? "SSUBSCRIBE" : "SUBSCRIBE", channel);
      }
    }
  }
}
