package java.lang;

/**
 * What the code that {@code discover} weaves calls. Like {@code LockweaveBridge}, it is in {@code
 * java.lang} so that every class loader can see it. It is a class of its own because discovery
 * starts and stops apart from locking.
 */
public abstract class LockweaveDiscoveryBridge {
  private static volatile LockweaveDiscoveryBridge listener;

  /** Returns null while nothing is being discovered. */
  public static LockweaveDiscoveryBridge listener() {
    return listener;
  }

  protected static void setListener(LockweaveDiscoveryBridge next) {
    listener = next;
  }

  /** Returns what to pass to {@link #methodExited}, or null if there is no need to call that. */
  public abstract Object methodEntered(String methodId, Object self, Object[] args);

  public abstract void methodExited(Object call);

  /** Whether this thread is recording. Where it is not, no value needs to be boxed. */
  public abstract boolean isRecording();

  public abstract void poolUsed(Object dataSource);

  public abstract void isolationSet(Object connection, int level);

  public abstract void transactionEnded(Object connection);

  public abstract void statementPrepared(Object statement, String sql);

  public abstract void parameterSet(Object statement, int index, Object value);

  /** Returns whether to call {@link #executionEnded}. The SQL is null for a prepared statement. */
  public abstract boolean executionStarted(Object statement, Object sql);

  public abstract void executionEnded(Object statement, Object result, boolean failed);

  public abstract void resultSetOpened(Object statement, Object resultSet);

  public abstract void rowRead(Object resultSet, boolean found);

  public abstract void columnRead(Object resultSet, Object value);

  public abstract void statementClosed(Object statement);
}
