package dev.lockweave.store.redis;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.redisson.client.RedisAskException;
import org.redisson.client.RedisRedirectException;

/** One call of locks.lua, for one key or several, and what its reply means for their requests. */
final class ScriptCall {
  private static final long RESEND_MILLIS = 5;

  /** A stale slot table takes one, and a slot that is moving again takes another. */
  private static final int MAX_REDIRECTIONS = 2;

  private final RedisTransport transport;
  private final List<KeyRequestQueue> queues = new ArrayList<>();

  /** The requests that were taken from each of the queues. */
  private final List<List<StoreRequest>> requests = new ArrayList<>();

  /** The master that the call was last sent to. A redirection changes it. */
  private RedisMaster master;

  /** That master's servers as they were known then, by their number in the reply. */
  private List<RedisServerState> servers = Collections.emptyList();

  private CompletableFuture<List<Object>> reply = new CompletableFuture<>();
  private boolean extendsLeases;
  private boolean sentAgain;
  private int redirections;

  /** Whether the master is importing the key's slot, and another has sent the call on to it. */
  private boolean asking;

  private long deadline;

  ScriptCall(RedisTransport transport, RedisMaster master) {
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

  /** Sends the call by itself, to a server that has all keys. */
  CompletableFuture<?> send() {
    reply = master.session.run(LuaScript.LOCKS, 0, keys(), arguments(), () -> sentAgain = true);
    return reply;
  }

  /** Adds the call to a pipeline. If the master cannot run it, it is sent again by itself. */
  CompletableFuture<?> send(ScriptPipeline pipeline) {
    reply = addTo(pipeline, true);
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

  private CompletableFuture<List<Object>> addTo(ScriptPipeline pipeline, boolean byDigest) {
    if (asking) {
      pipeline.addAsking();
    }
    CompletableFuture<List<Object>> sent =
        pipeline.add(LuaScript.LOCKS, byDigest, keys(), arguments());
    return sent.handle(
            (results, failure) -> failure == null ? sent : retry(sent, failure, byDigest))
        .thenCompose(results -> results);
  }

  /**
   * Redirections are followed here and not by Redisson, which does not say where a call ran. Only
   * that master's replicas can confirm the grant, and only its grace period applies.
   */
  private CompletableFuture<List<Object>> retry(
      CompletableFuture<List<Object>> failed, Throwable failure, boolean byDigest) {
    if (byDigest && RedisErrors.isMissingScript(failure)) {
      return sendAgain(false);
    }
    if (!master.session.cluster
        || !(failure instanceof RedisRedirectException)
        || ++redirections > MAX_REDIRECTIONS) {
      return failed;
    }
    return transport
        .masterAt(((RedisRedirectException) failure).getUrl())
        .thenCompose(
            target -> {
              if (target == null || !target.isReady()) {
                return failed;
              }
              master = target;
              asking = failure instanceof RedisAskException;
              return sendAgain(true);
            });
  }

  private CompletableFuture<List<Object>> sendAgain(boolean byDigest) {
    sentAgain = true;
    ScriptPipeline pipeline = new ScriptPipeline();
    CompletableFuture<List<Object>> sent = addTo(pipeline, byDigest);
    pipeline.send(master.entry);
    return sent;
  }

  /** The script does nothing unless it finds itself on one of the master's known servers. */
  private List<String> arguments() {
    // A cluster node redirects what is not its own, and a release grants nothing on a new server.
    boolean checkServer = extendsLeases || !master.session.cluster;
    servers = master.servers();
    StringBuilder list = new StringBuilder(96);
    for (int number = 0; number < servers.size(); number++) {
      RedisServerState server = servers.get(number);
      list.append(checkServer ? server.id : RedisServerState.NO_ID);
      server.describeTo(list, number, deadline, asking);
    }
    List<String> arguments = master.names.commonArguments(queues.get(0).key, list.toString());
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
          .forEach(r -> keys.addAll(master.names.sideKeys(r.claim.key, r.claim.holderText)));
    }
    return keys;
  }

  private void returned(List<Object> results, CompletableFuture<Optional<String>> confirmation) {
    int number = ((Long) results.get(1)).intValue();
    if (number < 0) {
      master.reachedUnknownServer(queues.get(0).key);
      queues.forEach(this::sendAgainSoon);
      return;
    }
    servers.get(number).setClock((Long) results.get(0));
    // The batch's own WAIT went to another master, or ahead of the script.
    boolean confirmAgain = extendsLeases && sentAgain;
    (confirmAgain ? master.replicas.confirm() : confirmation)
        .thenAccept(shortage -> DaemonThreads.loggingErrors(() -> answer(results, shortage)).run());
  }

  private void answer(List<Object> results, Optional<String> shortage) {
    Iterator<Object> result = results.listIterator(2);
    for (int i = 0; i < queues.size(); i++) {
      KeyRequestQueue queue = queues.get(i);
      Iterator<StoreRequest> request = requests.get(i).iterator();
      while (request.hasNext() && result.hasNext()) {
        answer(queue, request.next(), result.next(), shortage);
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
      KeyRequestQueue queue, StoreRequest request, Object result, Optional<String> shortage) {
    if (result instanceof String) {
      queue.failSettled(
          request, master.health.refusal("the key '" + queue.key + "'", (String) result));
      return;
    }
    if (result.equals(ScriptProtocol.IN_GRACE_PERIOD)) {
      queue.failSettled(request, master.health.graceMessage());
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
    if (master.session.cluster && RedisErrors.isKeyOnTheMove(failure)) {
      queues.forEach(this::sendAgainSoon);
      return;
    }
    boolean unanswered = RedisErrors.isUnanswered(failure);
    String error = RedisErrors.describe(failure);
    String outage = master.health.outage();
    String why =
        unanswered
            ? Objects.toString(outage, master.health.unavailable(error))
            : master.health.refusal("a request", error);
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
