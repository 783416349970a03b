package dev.lockweave.invocation;

import dev.lockweave.async.JaxRsSignals;
import dev.lockweave.async.ServletAsyncWork;
import dev.lockweave.async.SpringMvcSignals;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.lock.LockOwner;
import java.util.ArrayList;
import java.util.List;

/** The library methods through which the agent follows a call's work after its method returned. */
public final class AsyncHooks {
  private AsyncHooks() {}

  public static List<MethodHook> all() {
    List<MethodHook> hooks = new ArrayList<>(SpringMvcSignals.hooks());
    hooks.addAll(ServletAsyncWork.hooks(() -> LockOwner.ofCurrentThread().holdsAny()));
    hooks.addAll(JaxRsSignals.hooks());
    hooks.add(SuspendingCall.resumptionHook());
    return hooks;
  }
}
