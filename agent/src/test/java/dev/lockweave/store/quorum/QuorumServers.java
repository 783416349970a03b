package dev.lockweave.store.quorum;

import static dev.lockweave.store.Claims.eventually;

import dev.lockweave.harness.RedisServer;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.store.Claim;
import dev.lockweave.store.LockStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A new set of Redis servers, and the nodes that use it. */
final class QuorumServers implements AutoCloseable {
  final List<RedisServer> all;

  private final List<LockStore> nodes = new ArrayList<>();

  QuorumServers(int count) {
    all = Stream.generate(RedisServer::start).limit(count).toList();
  }

  RedisServer get(int index) {
    return all.get(index);
  }

  /** Its time-out is longer than any wait of a test, so it cannot be what ends a request. */
  LockStore node() {
    return node(all.stream().map(RedisServer::url).toList(), "5m");
  }

  LockStore node(List<String> urls, String timeout) {
    String rules = "store: {quorum: ['%s'], timeout: %s}";
    var store =
        new QuorumStore(RulesFile.parse(rules.formatted(String.join("', '", urls), timeout)).store);
    nodes.add(store);
    store.warmedUp().orTimeout(60, TimeUnit.SECONDS).join();
    return store;
  }

  /** Puts an exclusive claim on one server, as an attempt that is under way would. */
  void plant(Claim claim, int index) {
    get(index).jedis().hset(claim.key, claim.holderText, "1");
    get(index).jedis().pexpire(claim.key, claim.terms.leaseMillis);
  }

  void awaitOn(Claim claim, int... indexes) {
    for (int index : indexes) {
      eventually().until(() -> get(index).jedis().hexists(claim.key, claim.holderText));
    }
  }

  /** How many scripts the servers have run. */
  long scripts() {
    return all.stream()
        .map(server -> server.jedis().info("commandstats"))
        .map(stats -> stats.replaceFirst("(?s).*cmdstat_evalsha:calls=(\\d+).*", "$1"))
        .mapToLong(Long::parseLong)
        .sum();
  }

  @Override
  public void close() {
    nodes.forEach(LockStore::close);
    all.forEach(RedisServer::close);
  }
}
