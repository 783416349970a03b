package dev.lockweave.store.redis;

import dev.lockweave.store.RequestDispatcher;
import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoredLock;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.redisson.client.RedisException;

/** The operator's view of Redis, through admin.lua. */
final class RedisAdmin implements StoreAdmin {
  private static final int KEYS_IN_FLIGHT = 100;

  private final RequestDispatcher dispatcher;
  private final RedisTransport transport;
  private final Duration timeout;

  RedisAdmin(RequestDispatcher dispatcher, RedisTransport transport, Duration timeout) {
    this.dispatcher = dispatcher;
    this.transport = transport;
    this.timeout = timeout;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes, Predicate<String> keyFilter) {
    List<StoredLock> locks = new ArrayList<>();
    List<String> keys = scan(keyPrefixes);
    keys.removeIf(keyFilter.negate());
    for (int from = 0; from < keys.size(); from += KEYS_IN_FLIGHT) {
      Map<String, CompletableFuture<List<List<?>>>> page = new LinkedHashMap<>();
      keys.subList(from, Math.min(keys.size(), from + KEYS_IN_FLIGHT))
          .forEach(key -> page.put(key, run(key, "", "holders")));
      page.forEach((key, rows) -> await(rows).forEach(row -> locks.add(storedLock(key, row))));
    }
    return locks;
  }

  @Override
  public boolean evict(StoredLock lock) {
    // A lock that was handed over is shown under another name than its owner's.
    return await(run(lock.key, "", "holders")).stream()
        .filter(row -> row.get(0).equals(lock.holder))
        .map(row -> run(lock.key, (String) row.get(3), "evict", lock.holder, KeyNames.EVICTIONS))
        .anyMatch(evicted -> !await(evicted).isEmpty());
  }

  @Override
  public void announce(String fleet, String node, String status, Duration ttl) {
    await(announceAsync(fleet, node, status, ttl));
  }

  @Override
  public Map<String, String> nodes(String fleet) {
    return await(nodesAsync(fleet));
  }

  @Override
  public List<String> describe() {
    List<String> lines =
        await(
            onLoop(
                () ->
                    transport.masters().stream()
                        .map(ServerReport::describe)
                        .flatMap(List::stream)
                        .collect(Collectors.toList())));
    if (!lines.isEmpty() && !canSubscribe()) {
      lines.add("Redis accepts no subscription, so waiters ask once a second. Locks are as safe.");
    }
    return lines;
  }

  CompletableFuture<?> announceAsync(String fleet, String node, String status, Duration ttl) {
    return run(fleetKey(fleet), "", "announce", node, status, Long.toString(ttl.toMillis()));
  }

  CompletableFuture<Map<String, String>> nodesAsync(String fleet) {
    return run(fleetKey(fleet), "", "nodes")
        .thenApply(
            rows -> {
              Map<String, String> nodes = new TreeMap<>();
              rows.forEach(row -> nodes.put((String) row.get(0), (String) row.get(1)));
              return nodes;
            });
  }

  private boolean canSubscribe() {
    try {
      return await(transport.subscriptions().firstOutcome());
    } catch (StoreException noAnswer) {
      return false;
    }
  }

  /** One pass over each master, however many prefixes there are. */
  private List<String> scan(Collection<String> prefixes) {
    if (prefixes.isEmpty()) {
      return new ArrayList<>();
    }
    RedissonSession session = await(onLoop(this::sessionIfAllAreUp));
    String common = prefixes.stream().reduce(RedisAdmin::commonPrefix).orElse("");
    Set<String> keys = new TreeSet<>();
    try {
      for (String key : session.scan(common.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + '*')) {
        if (prefixes.stream().anyMatch(key::startsWith)) {
          keys.add(key);
        }
      }
    } catch (RedisException e) {
      throw new StoreException("Redis cannot list its keys with SCAN: " + RedisErrors.describe(e));
    }
    return new ArrayList<>(keys);
  }

  private RedissonSession sessionIfAllAreUp() {
    List<RedisMaster> masters = transport.masters();
    masters.forEach(this::requireUp);
    return requireUp(masters.isEmpty() ? null : masters.get(0)).session;
  }

  /** {@code owner} is the one whose side keys the command uses, or empty. */
  private CompletableFuture<List<List<?>>> run(String key, String owner, String... command) {
    return onLoop(() -> requireUp(transport.masterOf(key)))
        .thenComposeAsync(master -> run(master, key, owner, command), dispatcher::execute);
  }

  private static CompletableFuture<List<List<?>>> run(
      RedisMaster master, String key, String owner, String[] command) {
    StringBuilder known = new StringBuilder();
    List<String> keys = new ArrayList<>(Collections.singleton(key));
    for (RedisServerState server : master.servers()) {
      // Redisson follows redirections, and a server with no id cannot tell that it was reached by
      // one.
      boolean mayBeImporting = master.session.cluster && server.id.equals(RedisServerState.NO_ID);
      server.describeTo(known.append(server.id), 0, System.nanoTime(), mayBeImporting);
      if (server.mustDeclareKeys && !owner.isEmpty()) {
        keys.addAll(master.names.sideKeys(key, owner));
      }
    }
    List<String> arguments = master.names.commonArguments(key, known.toString());
    Collections.addAll(arguments, command);
    return master
        .session
        .run(LuaScript.ADMIN, master.names.slot(key), keys, arguments)
        .handle(
            (rows, failure) -> {
              if (failure != null) {
                throw new StoreException(master.health.unavailable(RedisErrors.describe(failure)));
              }
              List<List<?>> typed = new ArrayList<>();
              rows.forEach(row -> typed.add((List<?>) row));
              return typed;
            });
  }

  private RedisMaster requireUp(@Nullable RedisMaster master) {
    if (master == null) {
      throw transport.noMaster();
    }
    String outage = master.health.outage();
    if (outage != null) {
      throw new StoreException(outage);
    }
    return master;
  }

  private <T> CompletableFuture<T> onLoop(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, dispatcher::execute);
  }

  private <T> T await(CompletableFuture<T> reply) {
    try {
      transport.warmedUp.get();
      return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("Interrupted while waiting for Redis");
    } catch (ExecutionException e) {
      throw new StoreException(RedisErrors.describe(e));
    } catch (TimeoutException e) {
      throw new StoreException("Redis did not answer within " + Printable.duration(timeout));
    }
  }

  private static StoredLock storedLock(String key, List<?> row) {
    return new StoredLock(key, (String) row.get(0), (Long) row.get(1), row.get(2).equals(1L));
  }

  private static String fleetKey(String fleet) {
    return "lockweave_nodes:" + fleet;
  }

  private static String commonPrefix(String one, String other) {
    int length = 0;
    while (length < Math.min(one.length(), other.length())
        && one.codePointAt(length) == other.codePointAt(length)) {
      length++;
    }
    return one.substring(0, length);
  }
}
