package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.XAConnection;
import org.jspecify.annotations.Nullable;

/**
 * Ties an {@code XAResource} to its JDBC connection. Neither can name the other, so the agent
 * watches the {@link XAConnection} that hands both out.
 */
final class XaLink {
  /** By {@code XAConnection} and by {@code XAResource}. A driver may make many of the latter. */
  private static final WeakIdentityMap<XaLink> ALL = new WeakIdentityMap<>();

  /** The {@code XAConnection}, or the resource if the agent did not see where that came from. */
  private final WeakReference<Object> source;

  /** The JDBC URL of the connection. It is null until the agent has seen one handed out. */
  volatile @Nullable String url;

  /** The branch that was started last. */
  volatile @Nullable XaBranch branch;

  private XaLink(Object source) {
    this.source = new WeakReference<>(source);
  }

  static XaLink of(Object connectionOrResource) {
    XaLink link = ALL.get(connectionOrResource);
    if (link == null) {
      link = new XaLink(connectionOrResource);
      ALL.put(connectionOrResource, link);
    }
    return link;
  }

  /** A driver's call ends before that of any wrapper around it, so the first link is kept. */
  static InterceptedCall getResource(Object xaConnection) {
    return (resource, thrown) -> {
      if (resource != null && ALL.get(resource) == null) {
        ALL.put(resource, of(xaConnection));
      }
      return resource;
    };
  }

  static @Nullable InterceptedCall getConnection(Object pooled) {
    if (!(pooled instanceof XAConnection)) {
      return null;
    }
    return (handle, thrown) -> {
      if (handle != null) {
        of(pooled).connectTo((Connection) handle);
      }
      return handle;
    };
  }

  private void connectTo(Connection handle) {
    try {
      // The handle may be a wrapper. Its metadata names the connection on which statements run.
      Connection connection = handle.getMetaData().getConnection();
      JdbcConnection driver = DriverConnections.of(connection, ThreadState.current());
      if (driver.xaLink == null) {
        driver.xaLink = this;
        url = url != null ? url : JdbcUrls.withoutCredentials(connection);
      }
    } catch (SQLException | RuntimeException broken) {
      // The application meets this failure in its own next call.
    }
  }

  static @Nullable InterceptedCall close(Object pooled) {
    XaLink link = ALL.get(pooled);
    XaBranch last = link == null ? null : link.branch;
    if (last == null) {
      return null;
    }
    return (result, thrown) -> {
      last.connectionClosed();
      return result;
    };
  }

  @Nullable XaBranch activeBranch() {
    XaBranch last = branch;
    return last != null && last.isActive() ? last : null;
  }

  boolean isCollected() {
    return source.get() == null;
  }
}
