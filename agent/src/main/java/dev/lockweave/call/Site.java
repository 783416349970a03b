package dev.lockweave.call;

import dev.lockweave.hold.Caller;
import dev.lockweave.hold.Ending;
import dev.lockweave.hold.Passage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A selected method with its rules: where a call enters the agent. */
public final class Site {
  private final Sites sites;
  private final List<Guard> guards;
  private final Passage passage;

  Site(Sites sites, Target target, List<Guard> guards) {
    this.sites = sites;
    this.guards = guards;
    this.passage = new Passage(target.name, this);
  }

  /**
   * Takes the call's locks. If this throws, the body must not run and no lock is held.
   *
   * @return null if no rule applies, so that the body just runs
   */
  public @Nullable Call enter(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    // Every key first: a call that has a bad one should not wait for, or use up, any lock.
    List<Need> needs = Collections.emptyList();
    for (Guard guard : guards) {
      List<String> keys = guard.keys(self, args);
      if (!keys.isEmpty()) {
        needs = needs.isEmpty() ? new ArrayList<>(guards.size()) : needs;
        needs.add(new Need(guard, keys));
      }
    }
    return needs.isEmpty() ? null : lock(needs, self, args);
  }

  private Call lock(List<Need> needs, @Nullable Object self, @Nullable Object[] args)
      throws Throwable {
    Caller caller = Caller.current();
    LockedCall call = new LockedCall(needs);
    try {
      for (Need need : needs) {
        need.take(sites, caller, passage);
      }
      call.begin();
      return call;
    } catch (Busy busy) {
      call.release(Ending.NEVER_RAN);
      return busy.answer(self, args);
    } catch (Throwable failure) {
      call.release(Ending.NEVER_RAN);
      throw failure;
    }
  }
}
