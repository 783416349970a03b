package dev.lockweave.store.redis;

import dev.lockweave.store.KeyRequestQueue;
import dev.lockweave.store.StoreRequest;
import java.util.ArrayList;
import java.util.List;

/** A lane on its way to a master, and how it has to travel. */
final class Ticket {
  /** While a slot moves, Redis runs a script only if all its keys are on one side. */
  enum Seat {
    SHARED,
    ALONE,
    /** Alone, to the master that is importing the slot. */
    ASKING
  }

  final KeyRequestQueue lane;
  final int slot;
  final Seat seat;

  /** The requests that were sent. */
  final List<StoreRequest> requests = new ArrayList<>(2);

  Ticket(KeyRequestQueue lane, int slot, Seat seat) {
    this.lane = lane;
    this.slot = slot;
    this.seat = seat;
  }

  Ticket again(Seat newSeat) {
    return new Ticket(lane, slot, newSeat);
  }
}
