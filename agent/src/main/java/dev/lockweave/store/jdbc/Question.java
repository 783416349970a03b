package dev.lockweave.store.jdbc;

import dev.lockweave.store.Claim;
import dev.lockweave.store.Lane;
import dev.lockweave.store.Reply;
import dev.lockweave.store.Request;

/** What one request does to its row, and the reply that holds once the row is written. */
final class Question {
  final Lane lane;
  final Request request;
  Reply reply = Reply.LOST;

  private final Claim claim;
  private final Turns turns;

  Question(Lane lane, Request request, Turns turns) {
    this.lane = lane;
    this.request = request;
    this.turns = turns;
    claim = request.claim;
  }

  void ask(Row row) {
    switch (request.kind) {
      case RENEW:
        reply = renew(row);
        break;
      case RELEASE:
        reply = release(row);
        break;
      default:
        reply = acquire(row);
    }
  }

  private Reply acquire(Row row) {
    if (!isRunning(row)) {
      if (row.isHeld()) {
        return Reply.busy(row.expiresAt - row.now, row.holder);
      }
      long turn = turns.millisToTurn(row);
      if (turn == 0) {
        turns.take(row);
      } else if (claim.waits) {
        // A caller that will not ask again is never refused a lock that nobody holds.
        return Reply.busy(turn, "");
      }
      row.grant(claim.owner, claim.terms.windowMillis);
    }
    row.keepFor(claim.terms.leaseMillis);
    return Reply.DONE;
  }

  private Reply renew(Row row) {
    if (!isRunning(row)) {
      return loss(row);
    }
    if (claim.terms.renewed) {
      row.keepFor(claim.terms.leaseMillis);
    }
    row.changed |= !row.holder.equals(request.holder);
    row.holder = request.holder;
    return Reply.DONE;
  }

  private Reply release(Row row) {
    boolean ours = row.isHeldBy(claim.owner);
    if (ours && request.keepWindow && row.windowEnds > row.now) {
      row.running = false;
      row.keepFor(0);
    } else if (ours || !row.isHeld()) {
      // Writing even a free row changes its stamp, which turns away an acquire that was delayed.
      row.free();
    }
    // A claim that stood at an earlier look outlasted its call, whatever has happened since.
    return ours || reply.status == Reply.Status.DONE ? Reply.DONE : loss(row);
  }

  private boolean isRunning(Row row) {
    return row.running && row.isHeldBy(claim.owner);
  }

  private Reply loss(Row row) {
    return row.evicted.equals(claim.owner) ? Reply.EVICTED : Reply.LOST;
  }
}
