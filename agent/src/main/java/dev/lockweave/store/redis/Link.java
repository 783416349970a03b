package dev.lockweave.store.redis;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.misc.RedisURI;

/** The two connections to one master, and the lanes that wait to be sent to it. */
final class Link {
  /** Where Redis is near, a fuller batch is worth waiting this long for the last one's return. */
  private static final long SPACING_NANOS = 300_000;

  private static final int MOST_BATCHES = 16;
  private static final long HEARTBEAT_MILLIS = 1000;

  /** Outlasts the time for which Sentinels can disagree about which server is the master. */
  private static final long IDLE_NANOS = 5_000_000_000L;

  final RedisURI address;
  final Server server;
  final Feed feed;
  final Masters masters;
  final Topology topology;

  /** Completes when the first attempt to connect has ended, either way. */
  final CompletableFuture<Void> tried = new CompletableFuture<>();

  /** Whether the server is taken to have the script, so that its digest will do. */
  boolean hasScript;

  private final Connector store;
  private final Dialer dialer;
  private final Deque<Ticket> waiting = new ArrayDeque<>();
  private @Nullable String outage;
  private int batches;
  private long lastSent;
  private long lastUsed = System.nanoTime();
  private long ageMillis;

  Link(RedisURI address, Masters masters, Topology topology, Connector store) {
    this.address = address;
    this.masters = masters;
    this.topology = topology;
    this.store = store;
    String name = "Redis at " + address.getHost() + ':' + address.getPort();
    server = new Server(name, new Heirs(topology, address, store.settings.timeout), store);
    Duration timeout = store.settings.timeout;
    dialer = new Dialer(() -> topology.newClient(address), timeout, this::greet, this::down);
    feed = new Feed(() -> topology.newClient(address), store, masters.subscriptions);
  }

  void start() {
    dialer.dial();
  }

  void take(Ticket ticket) {
    if (outage == null) {
      waiting.addLast(ticket);
    } else {
      ticket.lane.fail(outage);
    }
  }

  void flush() {
    Wire wire = dialer.wire();
    while (wire != null && wire == dialer.wire() && !waiting.isEmpty() && mayDepart()) {
      batches++;
      lastSent = System.nanoTime();
      lastUsed = lastSent;
      new Batch(this, wire, lastSent).send(waiting);
    }
  }

  void returned(long sentAt, boolean answered) {
    batches--;
    if (answered) {
      store.health.roundTrip(System.nanoTime() - sentAt);
    }
  }

  /** Sends one command outside the batches. */
  void call(List<String> command, boolean asking, Consumer<Object> onReply) {
    Wire wire = dialer.wire();
    if (wire == null && !tried.isDone()) {
      tried.thenRun(() -> call(command, asking, onReply));
    } else if (wire == null) {
      onReply.accept(new Fault(Objects.toString(outage, "it is reconnecting"), true));
    } else {
      if (asking) {
        wire.write(Collections.singletonList("ASKING"), ok -> {});
      }
      wire.write(command, onReply);
      wire.flush();
    }
  }

  String unavailable(String why) {
    return why.startsWith(server.name) ? why : server.name + " is unavailable: " + why;
  }

  boolean isDown() {
    return outage != null;
  }

  /** Keeps the link from falling idle. */
  void stillMaster() {
    lastUsed = System.nanoTime();
  }

  boolean isIdle() {
    return batches == 0 && waiting.isEmpty() && System.nanoTime() - lastUsed > IDLE_NANOS;
  }

  void tick() {
    dialer.tick();
    ageMillis += Masters.TICK_MILLIS;
    Wire wire = dialer.wire();

    boolean beat = ageMillis % HEARTBEAT_MILLIS == 0;
    if (wire != null && beat) {
      wire.send(info -> heartbeat(wire, new Info(info)), "INFO", "replication");
    }
    if (wire != null) {
      server.replicas.probe(wire);
    }
    feed.tick(beat);
  }

  void close(String why) {
    outage = unavailable(why);
    dialer.close(why);
    feed.close(why);
    store.health.retired(server.name);
    server.replicas.retire();
    tried.complete(null);
  }

  /** The lanes that were never sent, for another master to take. */
  List<Ticket> drain() {
    List<Ticket> unsent = new ArrayList<>(waiting);
    waiting.clear();
    return unsent;
  }

  private boolean mayDepart() {
    // A WAIT blocks the connection, so a batch behind it would only spend its time there.
    return batches == 0
        || (batches < MOST_BATCHES
            && !server.replicas.areNeeded()
            && (!store.health.isNear() || System.nanoTime() - lastSent > SPACING_NANOS));
  }

  private void greet(Wire wire, Runnable adopt) {
    List<Object> info = new ArrayList<>();
    wire.write(Collections.singletonList("INFO"), info::add);
    List<String> noRequests = Script.LOCKS.call(false, Collections.emptyList(), topology.names);
    Collections.addAll(noRequests, "", "0");
    wire.write(noRequests, clock -> greeted(wire, new Info(info.get(0)), clock, adopt));
    wire.flush();
  }

  private void greeted(Wire wire, Info info, Object clock, Runnable adopt) {
    if (clock instanceof Fault) {
      wire.close(((Fault) clock).message);
    } else if (info.isReplica()) {
      wire.close("it is a replica");
    } else if (info.isCluster() && !topology.cluster) {
      wire.close("it is a cluster node, which needs clusterServersConfig under store.redisson");
    } else if (!wire.closed.isDone()) {
      adopt.run();
      outage = null;
      hasScript = true;
      store.health.up(server.name);
      server.setClock((Long) ((List<?>) clock).get(0));
      if (server.greeted(info)) {
        store.dispatcher.restore(
            key -> masters.linkOf(key) == this, Duration.ofMillis(Server.GRACE_MILLIS));
      }
      feed.start();
      flush();
      store.doubt();
      tried.complete(null);
    }
  }

  private void heartbeat(Wire wire, Info info) {
    if (info.isReplica()) {
      wire.close("it has become a replica");
    } else {
      server.replicas.update(info);
    }
  }

  private void down(String why) {
    String message = unavailable(why);
    outage = message;
    store.health.down(server.name, message);
    drain().forEach(ticket -> ticket.lane.fail(message));
    tried.complete(null);
  }
}
