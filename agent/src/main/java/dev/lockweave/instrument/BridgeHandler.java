package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.Privileged;

/** The agent's end of the bridge. */
@SuppressWarnings("NullAway") // The bridge cannot carry annotations of a library.
final class BridgeHandler extends LockweaveBridge {
  private static volatile CallRouter entrance = new CallRouter();

  private BridgeHandler() {}

  static void install() {
    new BridgeHandler().connect();
  }

  static void leadTo(CallRouter next) {
    entrance = next;
  }

  @Override
  protected Object onEnter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable {
    return Privileged.isNeeded()
        ? Privileged.call(() -> entrance.enter(type, method, self, args))
        : entrance.enter(type, method, self, args);
  }

  @Override
  protected boolean onSkipsBody(Object call) {
    return ((InterceptedCall) call).skipsBody();
  }

  @Override
  protected Object onExit(Object call, Object result, Throwable thrown) throws Throwable {
    InterceptedCall intercepted = (InterceptedCall) call;
    return Privileged.isNeeded()
        ? Privileged.call(() -> intercepted.exit(result, thrown))
        : intercepted.exit(result, thrown);
  }
}
