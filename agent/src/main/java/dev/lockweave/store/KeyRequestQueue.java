package dev.lockweave.store;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * The unanswered requests about one key. A queue is in one batch at a time, so a {@link
 * StoreTransport} can reorder and resend queues, and each key's requests still keep their order.
 */
public final class KeyRequestQueue {
  public final String key;

  final Deque<StoreRequest> requests = new ArrayDeque<>(2);
  long millisWithTransport;
  private final RequestDispatcher dispatcher;

  KeyRequestQueue(String key, RequestDispatcher dispatcher) {
    this.key = key;
    this.dispatcher = dispatcher;
  }

  /** The first unanswered requests, in order. */
  public List<StoreRequest> unanswered(int limit) {
    dropEnded();
    List<StoreRequest> open = new ArrayList<>(Math.min(limit, requests.size()));
    for (Iterator<StoreRequest> each = requests.iterator();
        each.hasNext() && open.size() < limit; ) {
      StoreRequest request = each.next();
      if (!request.ended) {
        open.add(request);
      }
    }
    return open;
  }

  /** Notes that the request is being sent, and may take effect whether or not it is answered. */
  public void sending(StoreRequest request, long now) {
    request.sent = true;
    request.sentAt = now;
  }

  public void answer(StoreRequest request, StoreReply reply) {
    dispatcher.answer(request, reply);
  }

  /** Fails a request that was never sent, or that the store has already dealt with. */
  public void failSettled(StoreRequest request, String why) {
    dispatcher.fail(request, why, false);
  }

  /** Fails a request that may still reach the store, up to its deadline. */
  public void failInDoubt(StoreRequest request, String why) {
    dispatcher.fail(request, why, true);
  }

  /** Fails every unanswered request, and hands the queue back. */
  public void failAll(String why) {
    unanswered(Integer.MAX_VALUE).forEach(request -> failSettled(request, why));
    handBack();
  }

  /** The transport has finished with the queue. It gets it again if any request is left. */
  public void handBack() {
    dropEnded();
    dispatcher.handedBack(this);
  }

  private void dropEnded() {
    while (!requests.isEmpty() && requests.getFirst().ended) {
      requests.removeFirst();
    }
  }
}
