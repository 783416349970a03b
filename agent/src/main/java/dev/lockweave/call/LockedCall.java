package dev.lockweave.call;

import dev.lockweave.hold.Ending;
import dev.lockweave.hold.Hold;
import dev.lockweave.hold.Pause;
import dev.lockweave.rules.OnLost;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call whose body runs under its locks. */
final class LockedCall implements Call {
  private final List<Need> needs;

  LockedCall(List<Need> needs) {
    this.needs = needs;
  }

  /** The last check before the body: a lock can go while the call waits for the next one. */
  void begin() {
    for (Need need : needs) {
      if (need.guard.rule.onLost == OnLost.INTERRUPT && !need.guard.isObserved()) {
        need.holds.forEach(Hold::interruptOnLoss);
      }
      String loss = need.isReentry() ? null : need.loss();
      if (loss != null) {
        throw Failure.LOST.in(need.guard.target, loss + " The method did not run.", null);
      }
    }
  }

  @Override
  public boolean skipsBody() {
    return false;
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    release(thrown == null ? Ending.COMPLETED : Ending.FAILED);
    if (thrown == null) {
      failIfLost();
    }
    return result;
  }

  /** Returns once the store has answered, so that the client's next request finds the lock free. */
  void release(Ending ending) {
    List<CompletableFuture<?>> releases = new ArrayList<>(1);
    for (int i = needs.size() - 1; i >= 0; i--) {
      List<Hold> holds = needs.get(i).holds;
      for (int j = holds.size() - 1; j >= 0; j--) {
        releases.add(holds.get(j).release(ending));
      }
    }
    Pause.until(Pause.all(releases));
  }

  private void failIfLost() {
    for (Need need : needs) {
      OnLost policy = need.guard.rule.onLost;
      String loss = policy == OnLost.THROW || policy == OnLost.INTERRUPT ? need.loss() : null;
      if (loss != null) {
        throw Failure.LOST.in(need.guard.target, loss, null);
      }
    }
  }
}
