package dev.lockweave.weave;

import dev.lockweave.call.Call;

/** The agent's end of the bridge. */
@SuppressWarnings("NullAway") // The bridge cannot carry annotations of a library.
final class Dispatcher extends LockweaveBridge {
  private static volatile Entrance entrance = new Entrance();

  private Dispatcher() {}

  static void install() {
    new Dispatcher().connect();
  }

  static void leadTo(Entrance next) {
    entrance = next;
  }

  @Override
  protected Object onEnter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable {
    return entrance.enter(type, method, self, args);
  }

  @Override
  protected boolean onSkipsBody(Object call) {
    return ((Call) call).skipsBody();
  }

  @Override
  protected Object onExit(Object call, Object result, Throwable thrown) throws Throwable {
    return ((Call) call).exit(result, thrown);
  }
}
