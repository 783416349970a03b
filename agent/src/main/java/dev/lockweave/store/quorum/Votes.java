package dev.lockweave.store.quorum;

import static java.util.stream.Collectors.joining;

import dev.lockweave.store.StoreException;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreReply.Status;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the servers have said so far to one request. */
final class Votes {
  final int servers;
  final int majority;
  final Map<QuorumServer, StoreReply> replies;

  /** Why each server that could not answer could not. */
  final Map<QuorumServer, String> failures;

  private Votes(
      int servers, Map<QuorumServer, StoreReply> replies, Map<QuorumServer, String> failures) {
    this.servers = servers;
    this.replies = replies;
    this.failures = failures;
    majority = majorityOf(servers);
  }

  static int majorityOf(int servers) {
    return servers / 2 + 1;
  }

  /** Asks every server at once, and shows the votes after each answer. */
  static void askAll(
      List<QuorumServer> members,
      Function<QuorumServer, CompletableFuture<StoreReply>> request,
      Consumer<Votes> count) {
    AtomicReference<Votes> votes =
        new AtomicReference<>(
            new Votes(members.size(), Collections.emptyMap(), Collections.emptyMap()));
    for (QuorumServer member : members) {
      request
          .apply(member)
          .whenComplete(
              (reply, failure) ->
                  count.accept(votes.updateAndGet(before -> before.and(member, reply, failure))));
    }
  }

  static StoreException outage(int servers, Collection<String> reasons) {
    return new StoreException(
        "No majority of the "
            + servers
            + " Redis servers is available: "
            + reasons.stream().distinct().collect(joining("; ")));
  }

  static String reason(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return String.valueOf((cause == null ? failure : cause).getMessage());
  }

  int pending() {
    return servers - replies.size() - failures.size();
  }

  Stream<QuorumServer> serversThatSaid(Status status) {
    return replies.entrySet().stream()
        .filter(vote -> vote.getValue().status == status)
        .map(Map.Entry::getKey);
  }

  long count(Status status) {
    return serversThatSaid(status).count();
  }

  StoreException outage() {
    return outage(servers, failures.values());
  }

  private Votes and(QuorumServer member, StoreReply reply, @Nullable Throwable failure) {
    return failure == null
        ? new Votes(servers, with(replies, member, reply), failures)
        : new Votes(servers, replies, with(failures, member, reason(failure)));
  }

  private static <T> Map<QuorumServer, T> with(
      Map<QuorumServer, T> before, QuorumServer member, T value) {
    Map<QuorumServer, T> after = new LinkedHashMap<>(before);
    after.put(member, value);
    return after;
  }
}
