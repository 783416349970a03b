package dev.lockweave.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.store.Claim;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Applies an acquire, a renewal or a release to its row, and works out the reply. */
final class RowRequest {
  static final int PARAMETER_COUNT = 5;

  final RowId rowId;

  private final StoreRequest request;
  private final Claim claim;
  private final NodeWaitQueue nodeQueue;
  private StoreReply reply = StoreReply.LOST;

  RowRequest(RowId rowId, StoreRequest request, NodeWaitQueue nodeQueue) {
    this.rowId = rowId;
    this.request = request;
    this.nodeQueue = nodeQueue;
    claim = request.claim;
  }

  /** It is valid once the row has been written. */
  StoreReply reply() {
    return reply;
  }

  /** Whether it is of a kind that {@link LockTable#grantOrFree} can do. */
  boolean grantsOrFrees() {
    return request.kind == Kind.ACQUIRE || (request.kind == Kind.RELEASE && !request.keepWindow);
  }

  /** Sets its parameters for {@link LockTable#grantOrFree}, after the first {@code offset}. */
  void bind(PreparedStatement statement, int offset) throws SQLException {
    boolean grants = request.kind == Kind.ACQUIRE;
    statement.setString(offset + 1, rowId.id);
    statement.setBytes(offset + 2, rowId.key.getBytes(UTF_8));
    statement.setBytes(offset + 3, claim.holderText.getBytes(UTF_8));
    statement.setLong(offset + 4, grants ? claim.terms.leaseMillis : 0);
    statement.setLong(offset + 5, grants ? claim.terms.windowMillis : 0);
  }

  void markDone() {
    reply = StoreReply.DONE;
  }

  void applyTo(LockRow row) {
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

  private StoreReply acquire(LockRow row) {
    if (!isRunning(row)) {
      if (row.isHeld()) {
        return StoreReply.busy(row.expiresAt - row.now, row.holder);
      }
      long millisUntilTurn = nodeQueue.millisUntilTurn(row);
      if (millisUntilTurn == 0) {
        nodeQueue.removeThroughThisNode(row);
      } else if (claim.waits) {
        // A caller that will not ask again is never refused a lock that nobody holds.
        return StoreReply.busy(millisUntilTurn, "");
      }
      row.grant(claim.holderText, claim.terms.windowMillis);
    }
    row.keepFor(claim.terms.leaseMillis);
    return StoreReply.DONE;
  }

  private StoreReply renew(LockRow row) {
    if (!isRunning(row)) {
      return lossReply(row);
    }
    if (claim.terms.renewed) {
      row.keepFor(claim.terms.leaseMillis);
    }
    row.changed |= !row.holder.equals(request.holder);
    row.holder = request.holder;
    return StoreReply.DONE;
  }

  private StoreReply release(LockRow row) {
    boolean ours = row.isHeldBy(claim.holderText);
    if (row.owner.isEmpty() && row.holder.equals(claim.holderText)) {
      // An earlier attempt freed the row, and its connection broke before the answer.
      markDone();
    }
    if (ours && request.keepWindow && row.windowEnds > row.now) {
      row.running = false;
      row.keepFor(0);
    } else if (ours || !row.isHeld()) {
      // Writing even a free row changes its stamp, which refuses an acquire that was delayed.
      row.free();
    }
    // If an earlier round found the claim still there, it outlasted its call and was not lost.
    return ours || reply.status == StoreReply.Status.DONE ? StoreReply.DONE : lossReply(row);
  }

  private boolean isRunning(LockRow row) {
    return row.running && row.isHeldBy(claim.holderText);
  }

  private StoreReply lossReply(LockRow row) {
    return row.evicted.equals(claim.holderText) ? StoreReply.EVICTED : StoreReply.LOST;
  }
}
