package java.lang;

/**
 * What woven code calls. It lives in {@code java.lang} because that is the one package which every
 * class loader and module can see, those of OSGi and JBoss Modules included.
 */
public abstract class LockweaveBridge {
  private static volatile LockweaveBridge agent;

  /** Sends every woven call here. This happens before any class is woven, and is never undone. */
  protected final void connect() {
    agent = this;
  }

  /** Returns the call to pass to the other two methods, or null if there is nothing more to do. */
  public static Object enter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable {
    return agent.onEnter(type, method, self, args);
  }

  public static boolean skipsBody(Object call) {
    return call != null && agent.onSkipsBody(call);
  }

  public static Object exit(Object call, Object result, Throwable thrown) throws Throwable {
    Object answer = call == null ? result : agent.onExit(call, result, thrown);
    return thrown == null ? answer : result;
  }

  protected abstract Object onEnter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable;

  protected abstract boolean onSkipsBody(Object call);

  protected abstract Object onExit(Object call, Object result, Throwable thrown) throws Throwable;
}
