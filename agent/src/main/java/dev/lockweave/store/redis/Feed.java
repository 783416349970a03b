package dev.lockweave.store.redis;

import dev.lockweave.host.Log;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;

/** The connection on which one master's messages arrive. */
final class Feed {
  private final Dialer dialer;
  private final Connector store;
  private final Subscriptions subscriptions;
  private boolean started;
  private boolean warned;

  Feed(Supplier<RedisClient> clients, Connector store, Subscriptions subscriptions) {
    this.store = store;
    this.subscriptions = subscriptions;
    dialer = new Dialer(clients, store.settings.timeout, this::greet, why -> {});
  }

  /** Connects, if it has not yet tried to. */
  void start() {
    if (!started) {
      started = true;
      dialer.dial();
    }
  }

  @Nullable Wire wire() {
    return dialer.wire();
  }

  void tick(boolean heartbeat) {
    if (started) {
      dialer.tick();
    }
    Wire wire = wire();
    if (heartbeat && wire != null) {
      wire.send(pong -> {}, "PING");
    }
  }

  void close(String why) {
    dialer.close(why);
  }

  private void greet(Wire wire, Runnable adopt) {
    wire.listen(
        message -> {
          if (wire != wire()) {
            adopt.run();
            subscriptions.subscribeAll();
            // An eviction may have been announced before this connection could hear of it.
            store.doubt();
          }
          received(wire, message);
        });
    wire.send(subscribed -> {}, "SUBSCRIBE", Names.EVICTIONS);
  }

  private void refused(Wire wire, Fault fault) {
    subscriptions.refused(wire);
    if (fault.is("NOPERM") && !warned) {
      warned = true;
      Log.warn("Waiters will poll, as Redis refuses to subscribe: " + fault.message);
    }
  }

  private void received(Wire wire, Object message) {
    if (message instanceof Fault) {
      refused(wire, (Fault) message);
    }
    if (!(message instanceof List) || ((List<?>) message).size() != 3) {
      return;
    }
    List<?> parts = (List<?>) message;
    String kind = (String) parts.get(0);
    String channel = (String) parts.get(1);
    if (!kind.endsWith("message")) {
      subscriptions.confirmed(wire, channel, !kind.endsWith("unsubscribe"));
    } else if (channel.equals(Names.EVICTIONS)) {
      store.doubt();
    } else {
      subscriptions.published(channel, (String) parts.get(2));
    }
  }
}
