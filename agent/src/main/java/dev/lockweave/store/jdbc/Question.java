package dev.lockweave.store.jdbc;

import dev.lockweave.store.Claim;
import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;

/** What one request does to its row, and the reply that holds once the row is written. */
final class Question {
  final KeyRequestQueue lane;
  final StoreRequest request;
  StoreReply reply = StoreReply.LOST;

  private final Claim claim;
  private final Turns turns;

  Question(KeyRequestQueue lane, StoreRequest request, Turns turns) {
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

  private StoreReply acquire(Row row) {
    if (!isRunning(row)) {
      if (row.isHeld()) {
        return StoreReply.busy(row.expiresAt - row.now, row.holder);
      }
      long turn = turns.millisToTurn(row);
      if (turn == 0) {
        turns.take(row);
      } else if (claim.waits) {
        // A caller that will not ask again is never refused a lock that nobody holds.
        return StoreReply.busy(turn, "");
      }
      row.grant(claim.owner, claim.terms.windowMillis);
    }
    row.keepFor(claim.terms.leaseMillis);
    return StoreReply.DONE;
  }

  private StoreReply renew(Row row) {
    if (!isRunning(row)) {
      return loss(row);
    }
    if (claim.terms.renewed) {
      row.keepFor(claim.terms.leaseMillis);
    }
    row.changed |= !row.holder.equals(request.holder);
    row.holder = request.holder;
    return StoreReply.DONE;
  }

  private StoreReply release(Row row) {
    boolean ours = row.isHeldBy(claim.owner);
    if (ours && request.keepWindow && row.windowEnds > row.now) {
      row.running = false;
      row.keepFor(0);
    } else if (ours || !row.isHeld()) {
      // Writing even a free row changes its stamp, which turns away an acquire that was delayed.
      row.free();
    }
    // A claim that stood at an earlier look outlasted its call, whatever has happened since.
    return ours || reply.status == StoreReply.Status.DONE ? StoreReply.DONE : loss(row);
  }

  private boolean isRunning(Row row) {
    return row.running && row.isHeldBy(claim.owner);
  }

  private StoreReply loss(Row row) {
    return row.evicted.equals(claim.owner) ? StoreReply.EVICTED : StoreReply.LOST;
  }
}
