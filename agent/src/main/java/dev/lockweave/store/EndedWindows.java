package dev.lockweave.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/**
 * The windows of this node's dedupe and once calls that have returned, kept so that they can be put
 * back if the store loses them. Past the limit, the window that would close first is forgotten.
 */
final class EndedWindows {
  private final int limit;
  private final PriorityQueue<Window> byEnd =
      new PriorityQueue<>((one, other) -> Long.signum(one.endsAt - other.endsAt));

  EndedWindows(int limit) {
    this.limit = limit;
  }

  void add(Claim claim, long grantedAt) {
    if (limit > 0 && claim.terms.windowMillis > 0) {
      byEnd.add(new Window(claim, grantedAt + MILLISECONDS.toNanos(claim.terms.windowMillis)));
      if (byEnd.size() > limit) {
        byEnd.remove();
      }
    }
  }

  void remove(String holderText) {
    byEnd.removeIf(window -> window.claim.holderText.equals(holderText));
  }

  void removeExpired() {
    long now = System.nanoTime();
    while (!byEnd.isEmpty() && byEnd.element().endsAt - now <= 0) {
      byEnd.remove();
    }
  }

  List<StoreRequest> restoreRequests(Predicate<String> keys) {
    long now = System.nanoTime();
    List<StoreRequest> requests = new ArrayList<>();
    for (Window window : byEnd) {
      long millisLeft = NANOSECONDS.toMillis(window.endsAt - now) + 1;
      if (millisLeft > 1 && keys.test(window.claim.key)) {
        requests.add(StoreRequest.restore(window.claim, millisLeft, millisLeft, true));
      }
    }
    return requests;
  }

  private static final class Window {
    final Claim claim;
    final long endsAt;

    Window(Claim claim, long endsAt) {
      this.claim = claim;
      this.endsAt = endsAt;
    }
  }
}
