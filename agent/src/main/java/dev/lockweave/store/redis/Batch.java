package dev.lockweave.store.redis;

import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import dev.lockweave.store.redis.Ticket.Seat;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One write to a master: a script call for each slot, then a WAIT if replicas must confirm. */
final class Batch {
  /** Keeps one script from holding up Redis's other clients for more than a few milliseconds. */
  private static final int MOST_REQUESTS = 256;

  private final Link link;
  private final Wire wire;
  private final long sentAt;
  private final List<Evaluation> evaluations = new ArrayList<>(1);
  private boolean extendsLeases;
  private int unanswered;

  /** Why the batch left without a WAIT that it needed. */
  private @Nullable String unconfirmed;

  Batch(Link link, Wire wire, long sentAt) {
    this.link = link;
    this.wire = wire;
    this.sentAt = sentAt;
  }

  /** Sends as many of the waiting lanes as fit. */
  void send(Deque<Ticket> waiting) {
    Map<Integer, Evaluation> bySlot = new HashMap<>();
    for (int room = MOST_REQUESTS; room > 0 && !waiting.isEmpty(); ) {
      Ticket ticket = waiting.removeFirst();
      board(ticket, room);
      room -= ticket.requests.size();
      if (ticket.requests.isEmpty()) {
        ticket.lane.handBack();
      } else if (ticket.seat == Seat.SHARED) {
        bySlot.computeIfAbsent(ticket.slot, slot -> newEvaluation()).add(ticket);
      } else {
        newEvaluation().add(ticket);
      }
    }
    if (evaluations.isEmpty()) {
      link.returned(sentAt, false);
      return;
    }
    unconfirmed = link.server.replicas.shortage();
    boolean confirm = extendsLeases && link.server.replicas.areNeeded() && unconfirmed == null;
    unanswered = evaluations.size() + (confirm ? 1 : 0);
    evaluations.forEach(evaluation -> evaluation.write(wire, this::answered));
    if (confirm) {
      link.server.replicas.confirm(wire, this::answered);
    }
    wire.flush();
  }

  private void board(Ticket ticket, int room) {
    for (StoreRequest request : ticket.lane.open(room)) {
      String objection = link.server.objection(request, sentAt);
      if (objection != null) {
        ticket.lane.refuse(request, objection);
      } else {
        ticket.lane.sending(request, sentAt);
        ticket.requests.add(request);
        extendsLeases |= request.kind != Kind.RELEASE;
      }
    }
  }

  private Evaluation newEvaluation() {
    Evaluation evaluation = new Evaluation(link);
    evaluations.add(evaluation);
    return evaluation;
  }

  private void answered() {
    if (--unanswered == 0) {
      link.returned(sentAt, !wire.closed.isDone());
      String shortage = unconfirmed != null ? unconfirmed : link.server.replicas.shortage();
      evaluations.forEach(evaluation -> evaluation.settle(shortage));
      link.masters.flush();
    }
  }
}
