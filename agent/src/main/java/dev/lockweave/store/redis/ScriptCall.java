package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One call of locks.lua, for one key or several, and what its reply means for their requests. */
final class ScriptCall {
  private static final long RESEND_MILLIS = 5;

  private final RedisTransport transport;
  private final RedisMaster master;
  private final RedissonSession session;
  private final KeyNames names;
  private final List<KeyRequestQueue> queues = new ArrayList<>();

  /** The requests that were taken from each of the queues. */
  private final List<List<StoreRequest>> requests = new ArrayList<>();

  /** The servers on which the script may run, by their number in the reply, and their masters. */
  private final List<RedisServerState> servers = new ArrayList<>(1);

  private final List<RedisMaster> serverMasters = new ArrayList<>(1);
  private CompletableFuture<List<Object>> reply = new CompletableFuture<>();
  private boolean extendsLeases;
  private boolean sentAgain;
  private long deadline;

  ScriptCall(
      RedisTransport transport, RedisMaster master, RedissonSession session, KeyNames names) {
    this.session = session;
    this.names = names;
    this.transport = transport;
    this.master = master;
  }

  /** Takes up to {@code room} requests from the queue, and returns how many. */
  int add(KeyRequestQueue queue, int room, long now) {
    List<StoreRequest> taken = new ArrayList<>(2);
    for (StoreRequest request : queue.unanswered(room)) {
      String objection = master.objection(request, now);
      if (objection != null) {
        queue.failSettled(request, objection);
        continue;
      }
      if ((isEmpty() && taken.isEmpty()) || request.deadline() - deadline < 0) {
        deadline = request.deadline();
      }
      queue.sending(request, now);
      taken.add(request);
      extendsLeases |= request.kind != Kind.RELEASE;
    }
    if (taken.isEmpty()) {
      queue.handBack();
    } else {
      queues.add(queue);
      requests.add(taken);
    }
    return taken.size();
  }

  boolean isEmpty() {
    return queues.isEmpty();
  }

  boolean extendsLeases() {
    return extendsLeases;
  }

  /** Sends the call by itself, through Redisson's routing. */
  CompletableFuture<?> send() {
    reply = sendRouted(Collections.singleton(master));
    return reply;
  }

  /** Adds the call to a pipeline. If the master cannot run it, it is sent again by itself. */
  CompletableFuture<?> send(ScriptPipeline pipeline) {
    // A cluster node redirects what is not its own, and a release grants nothing on a new server.
    boolean checkServer = extendsLeases || !session.cluster;
    List<String> arguments = arguments(Collections.singleton(master), checkServer);
    CompletableFuture<List<Object>> direct = pipeline.add(LuaScript.LOCKS, keys(), arguments);
    reply =
        direct
            .handle(
                (results, failure) -> {
                  if (failure == null
                      || !(RedisErrors.isMissingScript(failure) || isOnTheMove(failure))) {
                    return direct;
                  }
                  sentAgain = true;
                  Set<RedisMaster> targets = new LinkedHashSet<>(Collections.singleton(master));
                  targets.addAll(transport.masters());
                  return sendRouted(targets);
                })
            .thenCompose(results -> results);
    return reply;
  }

  /** Answers the requests once the script has returned, and the WAIT that was sent behind it. */
  void completeAfter(CompletableFuture<Optional<String>> confirmation) {
    reply.whenComplete(
        (results, failure) ->
            DaemonThreads.loggingErrors(
                    failure == null ? () -> returned(results, confirmation) : () -> failed(failure))
                .run());
  }

  private CompletableFuture<List<Object>> sendRouted(Collection<RedisMaster> targets) {
    int slot = names.slot(queues.get(0).key);
    List<String> arguments = arguments(targets, true);
    return session.run(LuaScript.LOCKS, slot, keys(), arguments, () -> sentAgain = true);
  }

  /** The script does nothing unless it finds itself on a server of one of the targets. */
  private List<String> arguments(Collection<RedisMaster> targets, boolean checkServer) {
    servers.clear();
    serverMasters.clear();
    StringBuilder list = new StringBuilder(96);
    for (RedisMaster target : targets) {
      for (RedisServerState server : target.servers()) {
        list.append(checkServer ? server.id : RedisServerState.NO_ID);
        server.describeTo(list, servers.size(), deadline, master.mayBeImporting(server));
        servers.add(server);
        serverMasters.add(target);
      }
    }
    List<String> arguments = names.commonArguments(queues.get(0).key, list.toString());
    requests.forEach(ofKey -> ofKey.forEach(r -> ScriptProtocol.addArguments(r, arguments)));
    return arguments;
  }

  private List<String> keys() {
    List<String> keys = new ArrayList<>();
    requests.forEach(ofKey -> ofKey.forEach(request -> keys.add(request.claim.key)));
    // Only on demand: while a slot moves, Redis runs no script that declares a missing key.
    if (master.servers().get(0).mustDeclareKeys) {
      requests.stream()
          .flatMap(List::stream)
          .forEach(r -> keys.addAll(names.sideKeys(r.claim.key, r.claim.holderText)));
    }
    return keys;
  }

  private boolean isOnTheMove(Throwable failure) {
    return session.cluster && RedisErrors.isKeyOnTheMove(failure);
  }

  private void returned(List<Object> results, CompletableFuture<Optional<String>> confirmation) {
    int number = ((Long) results.get(1)).intValue();
    if (number < 0) {
      master.reachedUnknownServer(queues.get(0).key);
      queues.forEach(this::sendAgainSoon);
      return;
    }
    servers.get(number).setClock((Long) results.get(0));
    RedisMaster ranOn = serverMasters.get(number);
    // The batch's own WAIT went to another master, or ahead of the script.
    boolean confirmAgain = extendsLeases && sentAgain;
    (confirmAgain ? ranOn.confirmOnReplicas() : confirmation)
        .thenAccept(
            shortage -> DaemonThreads.loggingErrors(() -> answer(results, ranOn, shortage)).run());
  }

  private void answer(List<Object> results, RedisMaster ranOn, Optional<String> shortage) {
    Iterator<Object> result = results.listIterator(2);
    for (int i = 0; i < queues.size(); i++) {
      KeyRequestQueue queue = queues.get(i);
      Iterator<StoreRequest> request = requests.get(i).iterator();
      while (request.hasNext() && result.hasNext()) {
        answer(queue, request.next(), result.next(), ranOn, shortage);
      }
      // The script stops early if it came too late, or met a key that is on the move.
      if (request.hasNext()) {
        sendAgainSoon(queue);
      } else {
        queue.handBack();
      }
    }
    // Otherwise the end of the batch, which is still to come, flushes.
    if (sentAgain) {
      transport.flushSoon();
    }
  }

  private void answer(
      KeyRequestQueue queue,
      StoreRequest request,
      Object result,
      RedisMaster ranOn,
      Optional<String> shortage) {
    if (result instanceof String) {
      queue.failSettled(request, ranOn.refusal("the key '" + queue.key + "'", (String) result));
      return;
    }
    if (result.equals(ScriptProtocol.IN_GRACE_PERIOD)) {
      queue.failSettled(request, ranOn.graceMessage());
      return;
    }
    StoreReply answer = ScriptProtocol.reply(result, () -> transport.isSubscribedTo(request.claim));
    boolean leased = request.kind != Kind.RELEASE && answer.status == StoreReply.Status.DONE;
    if (leased && shortage.isPresent()) {
      queue.failSettled(request, shortage.get());
    } else {
      queue.answer(request, answer);
    }
  }

  private void failed(Throwable failure) {
    if (isOnTheMove(failure)) {
      queues.forEach(this::sendAgainSoon);
      return;
    }
    boolean unanswered = RedisErrors.isUnanswered(failure);
    String error = RedisErrors.describe(failure);
    String outage = master.outage();
    String why =
        unanswered
            ? Objects.toString(outage, master.unavailable(error))
            : master.refusal("a request", error);
    for (int i = 0; i < queues.size(); i++) {
      KeyRequestQueue queue = queues.get(i);
      for (StoreRequest request : requests.get(i)) {
        if (unanswered) {
          queue.failInDoubt(request, why);
        } else {
          queue.failSettled(request, why);
        }
      }
      queue.handBack();
    }
    transport.flushSoon();
  }

  private void sendAgainSoon(KeyRequestQueue queue) {
    transport.later(RESEND_MILLIS, queue::handBack);
  }
}
