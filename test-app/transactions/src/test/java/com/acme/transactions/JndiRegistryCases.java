package com.acme.transactions;

import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Hashtable;
import java.util.List;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.spi.InitialContextFactory;
import org.junit.jupiter.api.Test;

/** An application server's JTA, which the agent can find by its standard JNDI name alone. */
class JndiRegistryCases extends StepTracingCases {
  private static final List<Synchronization> SYNCHRONIZATIONS = new ArrayList<>();
  private static boolean bound = true;
  private static boolean starting;
  private static int status = Status.STATUS_NO_TRANSACTION;

  @Test
  void theReleaseWaitsForTheCommitEvenJustAfterALookupOrTheRegistryHasFailed() throws Exception {
    System.setProperty(Context.INITIAL_CONTEXT_FACTORY, Naming.class.getName());
    TransactionSynchronizationRegistry registry =
        InitialContext.doLookup("java:comp/TransactionSynchronizationRegistry");
    // A server binds the name only while it runs a component.
    bound = false;
    new LockedService().plain(id, Work.NONE);
    bound = true;
    assertTheReleaseWaitsForTheCommit(registry);

    starting = true;
    new LockedService().plain(id, Work.NONE);
    starting = false;
    assertTheReleaseWaitsForTheCommit(registry);
  }

  private void assertTheReleaseWaitsForTheCommit(TransactionSynchronizationRegistry registry)
      throws Exception {
    SYNCHRONIZATIONS.clear();
    status = Status.STATUS_ACTIVE;
    new LockedService().plain(id, () -> step("body"));
    step("status" + registry.getTransactionStatus());
    SYNCHRONIZATIONS.forEach(Synchronization::beforeCompletion);
    status = Status.STATUS_NO_TRANSACTION;
    SYNCHRONIZATIONS.forEach(each -> each.afterCompletion(Status.STATUS_COMMITTED));
    assertSteps("[body] [status0] end");
  }

  /** Binds the registry and nothing else. */
  public static class Naming implements InitialContextFactory {
    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) {
      Object registry =
          implement(
              TransactionSynchronizationRegistry.class,
              (self, method, args) ->
                  switch (method.getName()) {
                    case "getTransactionStatus" -> currentStatus();
                    case "getTransactionKey" -> "the only transaction";
                    default -> SYNCHRONIZATIONS.add((Synchronization) args[0]);
                  });
      return implement(
          Context.class,
          (self, method, args) ->
              bound
                      && args != null
                      && args[0].equals("java:comp/TransactionSynchronizationRegistry")
                  ? registry
                  : null);
    }

    private static int currentStatus() {
      if (starting) {
        throw new IllegalStateException("The transaction manager is still starting");
      }
      return status;
    }

    private static <T> T implement(Class<T> type, InvocationHandler handler) {
      return type.cast(
          Proxy.newProxyInstance(Naming.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
  }
}
