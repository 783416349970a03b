package dev.lockweave.transaction;

import dev.lockweave.host.Log;
import java.util.concurrent.TimeUnit;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Finds the transactions of an application server under the name that the standard gives them. */
final class JndiTransactionSource implements OpenTransactions.Manager {
  private static final String NAME = "java:comp/TransactionSynchronizationRegistry";

  /** A miss is not final: the name is bound only for threads that the server manages. */
  private static final long RETRY = TimeUnit.SECONDS.toNanos(1);

  private final Class<?> api;
  private volatile OpenTransactions.@Nullable Manager found;
  private volatile long nextLook = System.nanoTime();

  JndiTransactionSource(Class<?> api) {
    this.api = api;
  }

  @Override
  public @Nullable Transaction current() {
    if (found == null && System.nanoTime() - nextLook >= 0) {
      look();
    }
    OpenTransactions.Manager registry = found;
    return registry == null ? null : registry.current();
  }

  @SuppressWarnings("BanJNDI") // The name is a constant.
  private void look() {
    try {
      Object registry = InitialContext.doLookup(NAME);
      if (api.isInstance(registry)) {
        found = JtaTransaction.ofRegistry(api, registry);
      }
    } catch (NamingException | RuntimeException unbound) {
      Log.debug("No transactions at " + NAME + ": " + unbound);
    }
    nextLook = System.nanoTime() + RETRY;
  }
}
