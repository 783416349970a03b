package dev.lockweave.store.redis;

import dev.lockweave.store.StoreAdmin;
import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoredLock;
import dev.lockweave.text.Printable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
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
import java.util.stream.Stream;

/** The operator's view of Redis, through registry.lua. */
final class RedisAdmin implements StoreAdmin {
  private static final String PAGE = "2000";
  private static final int MOST_REDIRECTIONS = 5;

  private final Connector store;
  private final Duration timeout;

  RedisAdmin(Connector store, Duration timeout) {
    this.store = store;
    this.timeout = timeout;
  }

  @Override
  public List<StoredLock> locks(Collection<String> keyPrefixes) {
    List<StoredLock> locks = new ArrayList<>();
    List<String> keys = new ArrayList<>(scan(keyPrefixes));
    for (int from = 0; from < keys.size(); from += 100) {
      Map<String, CompletableFuture<Object>> page = new LinkedHashMap<>();
      keys.subList(from, Math.min(keys.size(), from + 100))
          .forEach(key -> page.put(key, run(key, "holders")));
      page.forEach(
          (key, holders) -> rows(await(holders)).forEach(row -> locks.add(heldLock(key, row))));
    }
    return locks;
  }

  @Override
  public boolean evict(StoredLock lock) {
    return await(run(lock.key, "evict", lock.holder, Names.EVICTIONS)).equals(1L);
  }

  @Override
  public void announce(String fleet, String node, String status, Duration ttl) {
    await(announcing(fleet, node, status, ttl));
  }

  @Override
  public Map<String, String> nodes(String fleet) {
    return await(listing(fleet));
  }

  CompletableFuture<?> announcing(String fleet, String node, String status, Duration ttl) {
    return run(fleetKey(fleet), "announce", node, status, Long.toString(ttl.toMillis()));
  }

  CompletableFuture<Map<String, String>> listing(String fleet) {
    return run(fleetKey(fleet), "nodes")
        .thenApply(
            reply -> {
              Map<String, String> nodes = new TreeMap<>();
              rows(reply).forEach(row -> nodes.put((String) row.get(0), (String) row.get(1)));
              return nodes;
            });
  }

  /** One pass over each master, however many prefixes there are. */
  private Set<String> scan(Collection<String> prefixes) {
    Set<String> keys = new TreeSet<>();
    if (prefixes.isEmpty()) {
      return keys;
    }
    String common = prefixes.stream().reduce(RedisAdmin::commonStart).orElse("");
    String pattern = common.replaceAll("[\\\\*?\\[\\]]", "\\\\$0") + '*';
    for (Link link : await(store.ask(all -> CompletableFuture.completedFuture(all.all())))) {
      String cursor = "0";
      do {
        List<String> scan =
            Arrays.asList("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE, "TYPE", "hash");
        List<?> page = (List<?>) checked(link, await(store.ask(all -> call(link, scan, false))));
        cursor = (String) page.get(0);
        ((List<?>) page.get(1))
            .stream()
                .map(String.class::cast)
                .filter(key -> prefixes.stream().anyMatch(key::startsWith))
                .forEach(keys::add);
      } while (!cursor.equals("0"));
    }
    return keys;
  }

  private CompletableFuture<Object> run(String key, String... arguments) {
    return store.ask(
        masters -> {
          Link link = masters.linkOf(key);
          if (link == null) {
            throw masters.unrouted();
          }
          return evaluate(link, key, arguments, false, 0);
        });
  }

  private CompletableFuture<Object> evaluate(
      Link link, String key, String[] arguments, boolean asking, int attempt) {
    List<String> command =
        Script.REGISTRY.call(attempt == 0, Collections.singletonList(key), link.topology.names);
    command.add(asking ? "1" : "");
    Collections.addAll(command, arguments);
    return call(link, command, asking)
        .thenCompose(
            reply -> {
              Fault fault = reply instanceof Fault ? (Fault) reply : null;
              if (fault != null && attempt < MOST_REDIRECTIONS) {
                if (fault.is("NOSCRIPT")) {
                  return evaluate(link, key, arguments, asking, attempt + 1);
                }
                if (fault.is("MOVED") || fault.is("ASK")) {
                  Link next = link.masters.redirected(link, fault);
                  return evaluate(next, key, arguments, fault.is("ASK"), attempt + 1);
                }
              }
              return CompletableFuture.completedFuture(checked(link, reply));
            });
  }

  private static CompletableFuture<Object> call(Link link, List<String> command, boolean asking) {
    CompletableFuture<Object> reply = new CompletableFuture<>();
    link.call(command, asking, reply::complete);
    return reply;
  }

  private static Object checked(Link link, Object reply) {
    if (reply instanceof Fault) {
      throw new StoreException(link.unavailable(((Fault) reply).message));
    }
    return reply;
  }

  private static Stream<List<?>> rows(Object reply) {
    return ((List<?>) reply).stream().map(row -> (List<?>) row);
  }

  private <T> T await(CompletableFuture<T> reply) {
    try {
      store.warmedUp.get();
      return reply.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException("Interrupted while waiting for Redis");
    } catch (ExecutionException e) {
      throw new StoreException(Fault.describe(e));
    } catch (TimeoutException e) {
      throw new StoreException("Redis did not answer within " + Printable.duration(timeout));
    }
  }

  private static StoredLock heldLock(String key, List<?> row) {
    return new StoredLock(key, (String) row.get(0), (Long) row.get(1), row.get(2).equals(1L));
  }

  private static String fleetKey(String fleet) {
    return "lockweave_nodes:" + fleet;
  }

  private static String commonStart(String one, String other) {
    int length = 0;
    while (length < Math.min(one.length(), other.length())
        && one.codePointAt(length) == other.codePointAt(length)) {
      length++;
    }
    return one.substring(0, length);
  }
}
