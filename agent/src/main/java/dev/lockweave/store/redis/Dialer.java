package dev.lockweave.store.redis;

import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisConnection;

/**
 * Keeps one connection to a server. While it has none it starts an attempt at a steady pace, even
 * if earlier ones still hang, so that it is back as soon as the server is.
 */
final class Dialer {
  private static final long REDIAL_MILLIS = 400;

  private final Supplier<RedisClient> clients;
  private final BiConsumer<Wire, Runnable> greeting;
  private final Consumer<String> onFailure;
  private final Duration timeout;
  private final Set<Wire> wires = new HashSet<>();
  private @Nullable Wire wire;
  private long sinceDialMillis;
  private long unconnectedMillis;
  private boolean everConnected;
  private boolean closed;

  /**
   * Starts nothing until {@link #dial}.
   *
   * @param greeting closes a new wire, or runs its second argument to make it the {@link #wire}
   * @param onFailure told why an attempt failed, while there is no connection
   */
  Dialer(
      Supplier<RedisClient> clients,
      Duration timeout,
      BiConsumer<Wire, Runnable> greeting,
      Consumer<String> onFailure) {
    this.clients = clients;
    this.timeout = timeout;
    this.greeting = greeting;
    this.onFailure = onFailure;
  }

  @Nullable Wire wire() {
    return wire;
  }

  void dial() {
    sinceDialMillis = 0;
    clients.get().connectAsync().whenComplete(this::connected);
  }

  void tick() {
    long patience = everConnected ? timeout.toMillis() : RedissonSettings.connectMillis(timeout);
    new ArrayList<>(wires).forEach(open -> open.tick(patience));
    sinceDialMillis += Masters.TICK_MILLIS;
    unconnectedMillis = wire == null ? unconnectedMillis + Masters.TICK_MILLIS : 0;
    if (unconnectedMillis >= patience + Masters.TICK_MILLIS) {
      unconnectedMillis = 0;
      failed("no connection within " + Printable.duration(Duration.ofMillis(patience)));
    }
    if (wire == null && sinceDialMillis >= REDIAL_MILLIS) {
      dial();
    }
  }

  void close(String why) {
    closed = true;
    new ArrayList<>(wires).forEach(open -> open.close(why));
  }

  private void connected(RedisConnection connection, @Nullable Throwable failure) {
    if (failure != null) {
      failed(Fault.describe(failure));
    } else if (closed || wire != null) {
      connection.closeAsync();
    } else {
      Wire fresh = new Wire(connection.getChannel());
      wires.add(fresh);
      // Redisson would reconnect a connection that broke before the wire took it over.
      fresh.closed.thenRun(connection::closeAsync);
      fresh.closed.thenAccept(why -> ended(fresh, why));
      greeting.accept(fresh, () -> adopt(fresh));
    }
  }

  private void adopt(Wire greeted) {
    if (wires.contains(greeted)) {
      wire = greeted;
      everConnected = true;
      new ArrayList<>(wires).stream().filter(w -> w != greeted).forEach(w -> w.close("unneeded"));
    }
  }

  private void ended(Wire ended, String why) {
    wires.remove(ended);
    if (ended != wire) {
      failed(why);
      return;
    }
    wire = null;
    // A dropped connection is not yet an outage, but a silent server is.
    if (ended.wasSilent()) {
      failed(why);
    }
    if (!closed && sinceDialMillis >= REDIAL_MILLIS) {
      dial();
    }
  }

  private void failed(String why) {
    if (!closed && wire == null) {
      onFailure.accept(why);
    }
  }
}
