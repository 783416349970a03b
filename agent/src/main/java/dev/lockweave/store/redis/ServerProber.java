package dev.lockweave.store.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.lockweave.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.redisson.connection.MasterSlaveEntry;

/** Finds out which servers answer for one master, and what they can do. */
final class ServerProber {
  private final RedissonSession session;
  private final KeyNames names;
  private final MasterSlaveEntry master;
  private final FeatureTrial singleServer = new FeatureTrial();
  private final FeatureTrial keylessScripts = new FeatureTrial();
  private final FeatureTrial plainInfo = new FeatureTrial();

  /** Keys whose scripts ran on a server that is not among {@link #servers}. */
  private final Set<String> unexplainedKeys = new LinkedHashSet<>();

  private List<RedisServerState> servers = Collections.emptyList();
  private String triedEpoch = "";
  private boolean scriptsRefuseInfo;
  private @Nullable String failedShard;

  ServerProber(RedissonSession session, KeyNames names, MasterSlaveEntry master) {
    this.session = session;
    this.names = names;
    this.master = master;
  }

  /** The first is the master's own. Any others are further shards behind a proxy. */
  List<RedisServerState> servers() {
    return servers;
  }

  /** Why one shard behind a proxy failed the last probe, while another passed it. */
  @Nullable String failedShard() {
    return failedShard;
  }

  boolean canMergeKeys() {
    return singleServer.isSupported() && servers.size() == 1;
  }

  void alsoProbe(String key) {
    unexplainedKeys.add(key);
  }

  /** Gives what the servers say now, which {@link #accept} then makes current. */
  CompletableFuture<List<RedisServerState>> probe(boolean reconnected, boolean mustWrite) {
    scriptsRefuseInfo &= !reconnected;
    String record = names.recoveryRecord(highestSlot());
    List<String> keys = new ArrayList<>(Collections.singleton(record));
    servers.stream().skip(1).forEach(server -> keys.add(server.routingKey));
    keys.addAll(unexplainedKeys);
    unexplainedKeys.clear();
    List<CompletableFuture<RedisServerState>> answers = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      RedisServerState known = i < servers.size() ? servers.get(i) : null;
      // Without a run id, only an unbroken connection shows that the server is still the same.
      boolean trusted = known != null && !(reconnected && known.info.runId().isEmpty());
      answers.add(probe(keys.get(i), record, trusted ? known : null, mustWrite));
    }
    return CompletableFuture.allOf(answers.toArray(new CompletableFuture<?>[0]))
        .handle((all, failure) -> collect(answers, failure))
        .thenCompose(found -> trySharding(found).thenApply(done -> found));
  }

  void accept(List<RedisServerState> found) {
    servers = found;
  }

  /** A shard that did not answer keeps its old state, so that it is asked again. */
  private List<RedisServerState> collect(
      List<CompletableFuture<RedisServerState>> answers, @Nullable Throwable failure) {
    if (failure != null && answers.stream().allMatch(CompletableFuture::isCompletedExceptionally)) {
      throw new CompletionException(failure);
    }
    failedShard = failure == null ? null : RedisErrors.describe(failure);
    Map<String, RedisServerState> byId = new LinkedHashMap<>();
    for (int i = 0; i < answers.size(); i++) {
      if (!answers.get(i).isCompletedExceptionally()) {
        byId.putIfAbsent(answers.get(i).join().id, answers.get(i).join());
      } else if (i < servers.size()) {
        byId.putIfAbsent(servers.get(i).id, servers.get(i));
      }
    }
    return new ArrayList<>(byId.values());
  }

  private CompletableFuture<RedisServerState> probe(
      String key, String record, @Nullable RedisServerState known, boolean mustWrite) {
    boolean callInfo = !scriptsRefuseInfo;
    return (callInfo ? completedFuture("") : askPlainInfo())
        .thenCompose(
            info -> {
              List<String> arguments =
                  Arrays.asList(
                      record,
                      known == null ? "" : known.epoch,
                      known == null ? "" : Long.toString(known.graceEnd),
                      callInfo ? "1" : "",
                      info,
                      mustWrite ? "1" : "");
              return runProbeScript(key, arguments)
                  .thenCompose(
                      reply -> {
                        if (reply.isEmpty()) {
                          scriptsRefuseInfo = true;
                          return probe(key, record, known, mustWrite);
                        }
                        return completedFuture(usable(new RedisServerState(key, reply, info)));
                      });
            });
  }

  /** With a key whose slot is moving, a cluster would redirect the probe to another master. */
  private CompletableFuture<List<Object>> runProbeScript(String key, List<String> arguments) {
    CompletableFuture<Boolean> withoutKey =
        session.cluster
            ? keylessScripts.run(
                () -> session.command(master, "EVAL", "return 1", 0).thenApply(one -> true))
            : completedFuture(false);
    return withoutKey.thenCompose(
        keyless -> keyless ? probeWithoutKey(arguments) : probeWithKey(key, arguments));
  }

  /** A user who may touch only the keys of its own prefix must still be able to lock. */
  private CompletableFuture<List<Object>> probeWithKey(String key, List<String> arguments) {
    CompletableFuture<List<Object>> withKey =
        session.run(LuaScript.PROBE, names.slot(key), Collections.singletonList(key), arguments);
    return withKey
        .handle(
            (reply, failure) ->
                failure != null && RedisErrors.isDenied(RedisErrors.describe(failure)))
        .thenCompose(denied -> denied ? probeWithoutKey(arguments) : withKey);
  }

  private CompletableFuture<List<Object>> probeWithoutKey(List<String> arguments) {
    Object[] command =
        Stream.concat(Stream.of(LuaScript.PROBE.text, "0"), arguments.stream()).toArray();
    return session
        .command(master, "EVAL", command)
        .thenApply(reply -> new ArrayList<>((List<?>) reply));
  }

  private CompletableFuture<String> askPlainInfo() {
    Supplier<CompletableFuture<String>> ask =
        () -> session.command(master, "INFO").thenApply(String.class::cast);
    return plainInfo
        .run(() -> ask.get().thenApply(info -> true))
        .thenCompose(supported -> supported ? ask.get() : completedFuture(""));
  }

  private RedisServerState usable(RedisServerState server) {
    Optional<String> why = server.info.whyUnusable();
    if (why.isPresent()) {
      throw new StoreException(why.get());
    }
    // The grace period must not run out while holders are unable to put their locks back.
    boolean soonWritable =
        session.cluster
            ? !RedisErrors.isDenied(server.writeError)
            : RedisErrors.refusesWrites(server.writeError);
    if (server.isInGracePeriod() && !server.graceIsShared && soonWritable) {
      throw new StoreException(server.writeError);
    }
    return server;
  }

  private CompletableFuture<?> trySharding(List<RedisServerState> found) {
    if (!triedEpoch.equals(found.get(0).epoch)) {
      triedEpoch = found.get(0).epoch;
      singleServer.reset();
    }
    if (session.cluster || singleServer.isSupported() || singleServer.isRefused()) {
      return completedFuture(null);
    }
    ShardingTrial trial = new ShardingTrial(session, master);
    return trial.requireAllKeysServed().thenCompose(all -> singleServer.run(trial::isSingleServer));
  }

  /** Resharding takes slots from the low end, so the highest one is the least likely to move. */
  private int highestSlot() {
    return IntStream.range(0, KeyNames.SLOTS)
        .map(i -> KeyNames.SLOTS - 1 - i)
        .filter(slot -> master.equals(session.masterOf(slot)))
        .findFirst()
        .orElseThrow(() -> new StoreException("it serves no slot"));
  }
}
