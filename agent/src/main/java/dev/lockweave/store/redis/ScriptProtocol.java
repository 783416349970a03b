package dev.lockweave.store.redis;

import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.StoreRequest;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Requests and results in the form that locks.lua takes and gives. */
final class ScriptProtocol {
  static final Long IN_GRACE_PERIOD = -3L;

  private static final long LOST = -1;
  private static final long EVICTED = -2;

  private ScriptProtocol() {}

  /** Appends the request's four arguments: the operation, the owner, the lease and an option. */
  static void addArguments(StoreRequest request, List<String> arguments) {
    Claim claim = request.claim;
    ClaimTerms terms = claim.terms;
    String type = terms.type.hasWindow() ? "window" : terms.type.toString();
    String lease = Long.toString(terms.leaseMillis);
    switch (request.kind) {
      case ACQUIRE:
        Collections.addAll(
            arguments, "acquire " + type, claim.holderText, lease, option(claim, false));
        break;
      case RENEW:
        String shown = request.holder.equals(claim.holderText) ? "1" : request.holder;
        Collections.addAll(
            arguments, "renew " + type, claim.holderText, terms.renewed ? lease : "", shown);
        break;
      case RELEASE:
        Collections.addAll(
            arguments, "release " + type, claim.holderText, "", flag(request.keepWindow));
        break;
      default:
        String operation = request.keepWindow ? "restoreEnded " : "restore ";
        Collections.addAll(
            arguments, operation + type, claim.holderText, lease, option(claim, true));
    }
  }

  /** {@code subscribed} says whether this node is among the clients that a release was told to. */
  static StoreReply reply(Object result, BooleanSupplier subscribed) {
    if (result instanceof List) {
      List<?> busy = (List<?>) result;
      return StoreReply.busy((Long) busy.get(0), (String) busy.get(1));
    }
    long number = (Long) result;
    if (number == LOST) {
      return StoreReply.LOST;
    }
    if (number == EVICTED) {
      return StoreReply.EVICTED;
    }
    return StoreReply.released(
        (int) (number > 0 && subscribed.getAsBoolean() ? number - 1 : number));
  }

  /** A lock that is put back was granted once, so no waiting writer or stale permit stops it. */
  private static String option(Claim claim, boolean restoring) {
    switch (claim.terms.type) {
      case FAIR:
      case WRITE:
        return flag(claim.waits);
      case READ:
        return flag(restoring);
      case SEMAPHORE:
        return Integer.toString(restoring ? Integer.MAX_VALUE : claim.terms.permits);
      case DEDUPE:
      case ONCE:
        return Long.toString(claim.terms.windowMillis);
      default:
        return "";
    }
  }

  private static String flag(boolean set) {
    return set ? "1" : "";
  }
}
