package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** One call of locks.lua, for one key or several, and what its reply means for their requests. */
final class ScriptCall {
  private static final long RESEND_MILLIS = 5;

  private final RedisTransport transport;
  private final RedisMaster master;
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

  ScriptCall(RedisTransport transport, RedisMaster master) {
    this.transport = transport;
    this.master = master;
  }

  /** Takes up to {@code room} requests from the queue, and returns how many. */
  int add(KeyRequestQueue queue, int room, long now) {
    List<StoreRequest> taken = new ArrayList<>(2);
    for (StoreRequest request : queue.open(room)) {
      String objection = master.objection(request, now);
      if (objection != null) {
        queue.refuse(request, objection);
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

  CompletableFuture<?> send() {
    String firstKey = queues.get(0).key;
    List<String> keys = new ArrayList<>();
    List<String> arguments = master.names.commonArguments(firstKey, listServers());
    for (List<StoreRequest> ofOneKey : requests) {
      for (StoreRequest request : ofOneKey) {
        keys.add(request.claim.key);
        ScriptProtocol.addArguments(request, arguments);
      }
    }
    // Only on demand: while a slot moves, Redis runs no script that declares a missing key.
    if (servers.get(0).mustDeclareKeys) {
      requests.stream()
          .flatMap(List::stream)
          .forEach(r -> keys.addAll(master.names.sideKeys(r.claim.key, r.claim.owner)));
    }
    int slot = master.names.slot(firstKey);
    reply = master.session.run(LuaScript.LOCKS, slot, keys, arguments, () -> sentAgain = true);
    return reply;
  }

  /** Answers the requests once the script has returned, and the WAIT that was sent behind it. */
  void completeAfter(CompletableFuture<Optional<String>> confirmation) {
    reply.whenComplete(
        (results, failure) ->
            DaemonThreads.survivable(
                    failure == null ? () -> returned(results, confirmation) : () -> failed(failure))
                .run());
  }

  private String listServers() {
    StringBuilder list = new StringBuilder();
    for (RedisMaster candidate : transport.possibleTargets(master)) {
      for (RedisServerState server : candidate.prober.servers()) {
        server.describeTo(list, servers.size(), deadline, master.mayBeImporting(server));
        servers.add(server);
        serverMasters.add(candidate);
      }
    }
    return list.toString();
  }

  private void returned(List<Object> results, CompletableFuture<Optional<String>> confirmation) {
    int number = ((Long) results.get(1)).intValue();
    if (number < 0) {
      transport.reachedUnknownServer(master, queues.get(0).key);
      queues.forEach(this::sendAgainSoon);
      return;
    }
    servers.get(number).setClock((Long) results.get(0));
    RedisMaster ranOn = serverMasters.get(number);
    boolean redirected = !ranOn.equals(master);
    if (redirected) {
      transport.noteRedirection();
    }
    // The batch's own WAIT went to another master, or ahead of the script.
    boolean confirmAgain = extendsLeases && (redirected || sentAgain);
    (confirmAgain ? ranOn.replicas.confirm() : confirmation)
        .thenAccept(
            shortage -> DaemonThreads.survivable(() -> answer(results, ranOn, shortage)).run());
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
    transport.flushSoon();
  }

  private void answer(
      KeyRequestQueue queue,
      StoreRequest request,
      Object result,
      RedisMaster ranOn,
      Optional<String> shortage) {
    if (result instanceof String) {
      queue.refuse(request, ranOn.refusal("the key '" + queue.key + "'", (String) result));
      return;
    }
    if (result.equals(ScriptProtocol.IN_GRACE_PERIOD)) {
      queue.refuse(request, ranOn.graceMessage());
      return;
    }
    StoreReply answer = ScriptProtocol.reply(result, () -> transport.isSubscribedTo(request.claim));
    boolean leased = request.kind != Kind.RELEASE && answer.status == StoreReply.Status.DONE;
    if (leased && shortage.isPresent()) {
      queue.refuse(request, shortage.get());
    } else {
      queue.answer(request, answer);
    }
  }

  private void failed(Throwable failure) {
    if (master.session.cluster && RedisErrors.isKeyOnTheMove(failure)) {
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
          queue.abandon(request, why);
        } else {
          queue.refuse(request, why);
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
