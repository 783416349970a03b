package dev.lockweave.transaction;

import java.lang.ref.WeakReference;
import java.util.Objects;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.naming.NoInitialContextException;
import javax.naming.spi.NamingManager;
import org.jspecify.annotations.Nullable;

/**
 * Finds an application server's transactions under their standard JNDI name. A server binds that
 * name only while it runs a component, so one failed lookup says nothing about the next.
 */
final class JndiTransactionSource implements TransactionSource {
  static final String REGISTRY_TYPE = "transaction.TransactionSynchronizationRegistry";

  private static final String JNDI_NAME = "java:comp/TransactionSynchronizationRegistry";

  private final Class<?> registryType;
  private volatile @Nullable TransactionSource found;

  /** The context class loader under which JNDI last had no provider at all. */
  private volatile @Nullable WeakReference<ClassLoader> withoutProvider;

  JndiTransactionSource(Class<?> registryType) {
    this.registryType = registryType;
  }

  @Override
  public @Nullable Transaction current() {
    if (found == null && mayHaveProvider()) {
      lookUp();
    }
    TransactionSource registry = found;
    return registry == null ? null : registry.current();
  }

  /** Spares an application outside any server the cost of a failing lookup in every call. */
  private boolean mayHaveProvider() {
    WeakReference<ClassLoader> loader = withoutProvider;
    return loader == null
        || !Objects.equals(loader.get(), Thread.currentThread().getContextClassLoader())
        || NamingManager.hasInitialContextFactoryBuilder()
        || System.getProperty(Context.INITIAL_CONTEXT_FACTORY) != null
        || System.getProperty(Context.URL_PKG_PREFIXES) != null;
  }

  @SuppressWarnings("BanJNDI") // The name is a constant.
  private void lookUp() {
    try {
      Object registry = InitialContext.doLookup(JNDI_NAME);
      if (registryType.isInstance(registry)) {
        found = JtaTransaction.registrySource(registryType, registry);
      }
    } catch (NoInitialContextException noProvider) {
      withoutProvider = new WeakReference<>(Thread.currentThread().getContextClassLoader());
    } catch (NamingException | RuntimeException notBoundForThisThread) {
      withoutProvider = null;
    }
  }
}
