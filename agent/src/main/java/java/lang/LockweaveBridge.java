package java.lang;

/**
 * What woven code calls. It lives in {@code java.lang} because that is the one package which every
 * class loader and module can see, those of OSGi and JBoss Modules included.
 */
public abstract class LockweaveBridge {
  private static volatile LockweaveBridge handler;

  /** Sends every woven call to this object. It is first called before any class is woven. */
  protected final void connect() {
    handler = this;
  }

  /** Returns the call to pass to the other two methods, or null if there is nothing more to do. */
  public static Object enter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable {
    return handler.onEnter(type, method, self, args);
  }

  public static boolean skipsBody(Object call) {
    return call != null && handler.onSkipsBody(call);
  }

  public static Object exit(Object call, Object result, Throwable thrown) throws Throwable {
    Object replacement = call == null ? result : handler.onExit(call, result, thrown);
    return thrown == null ? replacement : result;
  }

  public static boolean suppresses(Object call, Throwable thrown) {
    return call != null && handler.onSuppresses(call, thrown);
  }

  /** Returns the object to use in place of the one that a method reference has made. */
  public static Object wrapMethodReference(
      Object reference, Class<?> owner, String id, String descriptor) throws Throwable {
    return handler.onMethodReference(reference, owner, id, descriptor);
  }

  /**
   * Called before a class loader defines a class, and again with the failure if it could not.
   *
   * @return the bytes to define in place of these, or null
   */
  public static byte[] define(
      ClassLoader loader, String name, byte[] bytes, int offset, int length, Throwable failure) {
    return handler.onDefine(loader, name, bytes, offset, length, failure);
  }

  /**
   * Called before a hidden class is defined. It may replace the one element of {@code classFile}.
   *
   * @return null, or what to pass to {@link #exit}, which then initializes the class if asked to
   */
  public static Object defineHidden(
      ClassLoader loader, String name, byte[][] classFile, boolean initialize) {
    return handler.onDefineHidden(loader, name, classFile, initialize);
  }

  /** Called just before a new class becomes visible. If this throws, it never does. */
  public static void register(ClassLoader loader, Class<?> type) {
    handler.onRegister(loader, type);
  }

  /** Called by the initializers of a class that inherits a method which may not be woven yet. */
  public static void beforeFirstInstance(Class<?> type) {
    handler.onFirstInstance(type);
  }

  /** Whether the futures that this thread makes now are to be passed to {@link #enter}. */
  public static boolean recordsStages() {
    return handler.onRecordsStages();
  }

  protected abstract boolean onRecordsStages();

  protected abstract void onFirstInstance(Class<?> type);

  protected abstract boolean onSuppresses(Object call, Throwable thrown);

  protected abstract Object onMethodReference(
      Object reference, Class<?> owner, String id, String descriptor) throws Throwable;

  protected abstract byte[] onDefine(
      ClassLoader loader, String name, byte[] bytes, int offset, int length, Throwable failure);

  protected abstract Object onDefineHidden(
      ClassLoader loader, String name, byte[][] classFile, boolean initialize);

  protected abstract void onRegister(ClassLoader loader, Class<?> type);

  protected abstract Object onEnter(Class<?> type, String method, Object self, Object[] args)
      throws Throwable;

  protected abstract boolean onSkipsBody(Object call);

  protected abstract Object onExit(Object call, Object result, Throwable thrown) throws Throwable;
}
