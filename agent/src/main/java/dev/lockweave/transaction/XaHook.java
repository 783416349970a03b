package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooked methods of XA's resources and connections. */
enum XaHook implements MethodHook.EntryHandler {
  START,
  END,
  PREPARE,
  COMMIT,
  ROLLBACK,
  GET_RESOURCE,
  GET_CONNECTION,
  CLOSE_CONNECTION;

  private static final String RESOURCE = "javax.transaction.xa.XAResource";
  private static final String POOLED_CONNECTION = "javax.sql.PooledConnection";

  static void addTo(LibraryHooks hooks) {
    hooks.add(START, RESOURCE, "start");
    hooks.add(END, RESOURCE, "end");
    hooks.add(PREPARE, RESOURCE, "prepare");
    hooks.add(COMMIT, RESOURCE, "commit");
    hooks.add(ROLLBACK, RESOURCE, "rollback");
    hooks.add(GET_RESOURCE, "javax.sql.XAConnection", "getXAResource()");
    hooks.add(GET_CONNECTION, POOLED_CONNECTION, "getConnection()");
    hooks.add(CLOSE_CONNECTION, POOLED_CONNECTION, "close()");
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws Exception {
    Object receiver = Objects.requireNonNull(self);
    switch (this) {
      case GET_RESOURCE:
        return XaLink.getResource(receiver);
      case GET_CONNECTION:
        return XaLink.getConnection(receiver);
      case CLOSE_CONNECTION:
        return XaLink.close(receiver);
      default:
        return XaCalls.enter(this, receiver, args);
    }
  }
}
