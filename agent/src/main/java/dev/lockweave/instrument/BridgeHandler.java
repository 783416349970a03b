package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;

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
    return entrance.enter(type, method, self, args);
  }

  @Override
  protected boolean onSkipsBody(Object call) {
    return ((InterceptedCall) call).skipsBody();
  }

  @Override
  protected Object onExit(Object call, Object result, Throwable thrown) throws Throwable {
    return ((InterceptedCall) call).exit(result, thrown);
  }
}
