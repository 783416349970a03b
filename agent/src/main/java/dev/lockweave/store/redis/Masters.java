package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreTransport;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.misc.RedisURI;

/** Routes each key to the link of its master. Like all that it owns, it lives on the event loop. */
final class Masters implements StoreTransport {
  static final long TICK_MILLIS = 100;

  private static final long AGAIN_MILLIS = 5;
  private static final String UNSERVED = "Redis is unavailable: no master serves the key";
  private static final String DISCOVERY = "Redis";

  final Subscriptions subscriptions = new Subscriptions(this);

  private final Connector store;
  private final EventLoop loop;
  private final Map<RedisURI, Link> links = new LinkedHashMap<>();

  /** Where Redis has said that slots are, until Redisson's next scan says so too. */
  private final Map<Integer, Link> movedSlots = new HashMap<>();

  private @Nullable Topology topology;
  private @Nullable Future<?> ticking;
  private String unrouted = UNSERVED;
  private boolean closed;

  Masters(Connector store, EventLoop loop) {
    this.store = store;
    this.loop = loop;
  }

  void start() {
    ticking =
        loop.scheduleWithFixedDelay(
            DaemonThreads.survivable(this::tick), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  void found(Topology found) {
    topology = found;
    unrouted = UNSERVED;
    store.health.up(DISCOVERY);
    CompletableFuture.allOf(
            all().stream().map(link -> link.tried).toArray(CompletableFuture[]::new))
        .thenRun(this::warmedUp);
  }

  void notFound(String why) {
    unrouted = "Redis is unavailable: " + why;
    store.health.down(DISCOVERY, unrouted);
    warmedUp();
  }

  @Override
  public void take(KeyRequestQueue lane) {
    int slot = topology == null ? 0 : topology.names.slot(lane.key);
    Link link = linkOf(slot);
    if (link == null) {
      lane.fail(unrouted);
    } else {
      link.take(new Ticket(lane, slot, Ticket.Seat.SHARED));
    }
  }

  @Override
  public void flush() {
    for (Link link : links.values().toArray(new Link[0])) {
      link.flush();
    }
  }

  @Nullable Link linkOf(String key) {
    return topology == null ? null : linkOf(topology.names.slot(key));
  }

  /** The link of every master. Throws if there is none. */
  List<Link> all() {
    if (topology == null) {
      throw unrouted();
    }
    return topology.masters().stream().map(this::link).collect(Collectors.toList());
  }

  @Nullable Names names() {
    return topology == null ? null : topology.names;
  }

  StoreException unrouted() {
    return new StoreException(unrouted);
  }

  Link redirected(Link from, Fault redirection) {
    return link(from.topology.neighbour(from.address, redirection.target()));
  }

  Link moved(int slot, Link from, Fault redirection) {
    Link to = redirected(from, redirection);
    movedSlots.put(slot, to);
    return to;
  }

  void handBackSoon(KeyRequestQueue lane) {
    loop.schedule(
        () -> store.dispatcher.execute(lane::handBack), AGAIN_MILLIS, TimeUnit.MILLISECONDS);
  }

  void refused(String message) {
    store.health.refused(message);
  }

  void close() {
    closed = true;
    topology = null;
    Objects.requireNonNull(ticking).cancel(false);
    new ArrayList<>(links.values()).forEach(link -> link.close("the store is closed"));
    links.clear();
  }

  private void warmedUp() {
    if (!closed && !store.warmedUp.isDone()) {
      store.dispatcher.open(loop, this);
      store.warmedUp.complete(null);
    }
  }

  private @Nullable Link linkOf(int slot) {
    Link moved = movedSlots.isEmpty() ? null : movedSlots.get(slot);
    if (moved != null) {
      return moved;
    }
    RedisURI address = topology == null ? null : topology.masterOf(slot);
    return address == null ? null : link(address);
  }

  private Link link(RedisURI address) {
    Link link = links.get(address);
    if (link == null) {
      link = new Link(address, this, Objects.requireNonNull(topology), store);
      links.put(address, link);
      link.start();
    }
    return link;
  }

  private void tick() {
    if (topology != null) {
      follow(topology);
      new ArrayList<>(links.values()).forEach(Link::tick);
      subscriptions.tick();
      flush();
    }
  }

  private void follow(Topology known) {
    List<Link> masters = all();
    masters.forEach(Link::stillMaster);
    movedSlots
        .entrySet()
        .removeIf(
            moved ->
                moved.getValue().isDown()
                    || moved.getValue().isIdle()
                    || moved.getValue().address.equals(known.masterOf(moved.getKey())));
    for (Link link : new ArrayList<>(links.values())) {
      if (!masters.contains(link) && (link.isDown() || link.isIdle())) {
        links.remove(link.address);
        link.close("it is no longer a master");
        link.drain().forEach(ticket -> ticket.lane.handBack());
      }
    }
  }
}
