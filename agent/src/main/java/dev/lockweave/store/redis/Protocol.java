package dev.lockweave.store.redis;

import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.LockType;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import dev.lockweave.store.StoreRequest.Kind;
import java.util.List;

/** Requests and replies as locks.lua takes and gives them. */
final class Protocol {
  private static final long LOST = -1;
  private static final long EVICTED = -2;

  private Protocol() {}

  /** Appends the request's four arguments: operation, owner, lease and one that varies. */
  static void add(StoreRequest request, List<String> command) {
    Claim claim = request.claim;
    ClaimTerms terms = claim.terms;
    boolean renew = request.kind == Kind.RENEW;
    boolean release = request.kind == Kind.RELEASE;
    command.add((release ? "r" : renew ? "n" : "a").concat(letter(terms.type)));
    command.add(claim.owner);
    command.add(release || (renew && !terms.renewed) ? "" : Long.toString(terms.leaseMillis));
    if (release) {
      command.add(request.keepWindow ? "1" : "");
    } else if (renew) {
      command.add(request.holder.equals(claim.owner) ? "1" : request.holder);
    } else {
      command.add(condition(claim));
    }
  }

  static StoreReply reply(StoreRequest request, Object result, Subscriptions subscriptions) {
    if (result instanceof List) {
      List<?> obstacle = (List<?>) result;
      return StoreReply.busy((Long) obstacle.get(0), (String) obstacle.get(1));
    }
    long number = (Long) result;
    if (number == LOST) {
      return StoreReply.LOST;
    }
    if (number == EVICTED) {
      return StoreReply.EVICTED;
    }
    // A release counts the clients that heard of it, and this one may be among them.
    return StoreReply.released(
        (int) (number > 0 && subscriptions.hears(request.claim) ? number - 1 : number));
  }

  private static String letter(LockType type) {
    switch (type) {
      case EXCLUSIVE:
        return "x";
      case FAIR:
        return "f";
      case READ:
        return "r";
      case WRITE:
        return "w";
      case SEMAPHORE:
        return "s";
      default:
        return "d";
    }
  }

  private static String condition(Claim claim) {
    switch (claim.terms.type) {
      case FAIR:
        return claim.waits ? "1" : "";
      case SEMAPHORE:
        return Integer.toString(claim.terms.permits);
      case DEDUPE:
      case ONCE:
        return Long.toString(claim.terms.windowMillis);
      default:
        return "";
    }
  }
}
