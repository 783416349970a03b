package dev.lockweave.store.redis;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import dev.lockweave.store.redis.Ticket.Seat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of the lock script, for lanes in one slot, and what its reply means for them. */
final class Evaluation {
  private final Link link;
  private final List<Ticket> tickets = new ArrayList<>();
  private Object reply = Collections.emptyList();

  Evaluation(Link link) {
    this.link = link;
  }

  void add(Ticket ticket) {
    tickets.add(ticket);
  }

  void write(Wire wire, Runnable onReply) {
    List<String> keys = new ArrayList<>();
    long deadline = Long.MAX_VALUE;
    for (Ticket ticket : tickets) {
      for (StoreRequest request : ticket.requests) {
        keys.add(ticket.lane.key);
        deadline = Math.min(deadline, link.server.deadline(request));
      }
    }
    boolean asking = tickets.get(0).seat == Seat.ASKING;
    List<String> command = Script.LOCKS.call(link.hasScript, keys, link.topology.names);
    link.hasScript = true;
    command.add(asking ? "1" : "");
    command.add(Long.toString(deadline));
    tickets.forEach(ticket -> ticket.requests.forEach(request -> Protocol.add(request, command)));
    if (asking) {
      wire.write(Collections.singletonList("ASKING"), ok -> {});
    }
    wire.write(
        command,
        answer -> {
          reply = answer;
          if (answer instanceof List) {
            link.server.setClock((Long) ((List<?>) answer).get(0));
          }
          onReply.run();
        });
  }

  /** Passes the reply on. With a {@code shortage} of replicas, no lease counts as given. */
  void settle(@Nullable String shortage) {
    if (reply instanceof Fault) {
      tickets.forEach(ticket -> settle(ticket, (Fault) reply));
      return;
    }
    List<?> results = (List<?>) reply;
    int next = 1;
    for (Ticket ticket : tickets) {
      int answered = Math.min(ticket.requests.size(), results.size() - next);
      for (int i = 0; i < answered; i++) {
        settle(ticket.lane, ticket.requests.get(i), results.get(next++), shortage);
      }
      if (answered == ticket.requests.size()) {
        ticket.lane.handBack();
      } else {
        tryAgain(ticket);
      }
    }
  }

  private void settle(
      KeyRequestQueue lane, StoreRequest request, Object result, @Nullable String shortage) {
    if (result instanceof String) {
      lane.refuse(request, refusal("the key '" + lane.key + "'", (String) result));
      return;
    }
    StoreReply answer = Protocol.reply(request, result, link.masters.subscriptions);
    if (shortage != null
        && request.kind != Kind.RELEASE
        && answer.status == StoreReply.Status.DONE) {
      lane.refuse(request, shortage);
    } else {
      lane.answer(request, answer);
    }
  }

  private void settle(Ticket ticket, Fault fault) {
    if (fault.is("NOSCRIPT")) {
      link.hasScript = false;
      link.take(ticket.again(ticket.seat));
    } else if (fault.is("MOVED")) {
      link.masters.moved(ticket.slot, link, fault).take(ticket.again(Seat.SHARED));
    } else if (fault.is("ASK") && tickets.size() == 1) {
      link.masters.redirected(link, fault).take(ticket.again(Seat.ASKING));
    } else if (fault.is("ASK") || fault.is("TRYAGAIN")) {
      tryAgain(ticket);
    } else if (fault.is("CLUSTERDOWN") && ticket.requests.get(0).kind == Kind.RESTORE) {
      // A cluster node refuses writes for its first two seconds, which is half of the grace.
      link.masters.handBackSoon(ticket.lane);
    } else if (fault.unanswered) {
      String why = link.unavailable(fault.message);
      ticket.requests.forEach(request -> ticket.lane.abandon(request, why));
      ticket.lane.handBack();
    } else {
      ticket.lane.fail(refusal("a request", fault.message));
    }
  }

  /** For a lane that the script did not reach: it came too late, or met a key on the move. */
  private void tryAgain(Ticket ticket) {
    if (tickets.size() > 1) {
      link.take(ticket.again(Seat.ALONE));
    } else {
      link.masters.handBackSoon(ticket.lane);
    }
  }

  private String refusal(String subject, String error) {
    String message = link.server.name + " refused " + subject + ": " + error;
    link.masters.refused(message);
    return message;
  }
}
