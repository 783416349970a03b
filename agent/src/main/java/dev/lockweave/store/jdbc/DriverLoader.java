package dev.lockweave.store.jdbc;

import dev.lockweave.host.Log;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent's own copy of a driver, from a jar or else from the application's class path, and
 * passes it through {@link DriverSideEffectRemover}. The application's copy is not touched.
 */
final class DriverLoader extends ClassLoader {
  private static final List<String> MYSQL_CLEANUP_THREADS =
      Arrays.asList(
          "com.mysql.cj.jdbc.AbandonedConnectionCleanupThread",
          "com.mysql.jdbc.AbandonedConnectionCleanupThread");

  private final @Nullable Path jar;
  private final ClassLoader source;

  DriverLoader(@Nullable Path jar) {
    super(Driver.class.getClassLoader());
    this.jar = jar;
    source = jar == null ? getSystemClassLoader() : new URLClassLoader(urls(jar), getParent());
  }

  /** The first of these classes that exists and accepts the URL. */
  Driver driverFor(String url, List<String> classNames) throws SQLException {
    for (String name : classNames) {
      try {
        Driver driver = loadClass(name).asSubclass(Driver.class).getConstructor().newInstance();
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (ReflectiveOperationException absent) {
        Log.debug("No JDBC driver " + name + ": " + absent);
      }
    }
    throw new SQLException(
        (jar == null ? "the class path" : jar.toString())
            + " has no driver that takes this URL. Set store.driver to the jar that has "
            + String.join(" or ", classNames));
  }

  void stopDriverThreads() {
    MYSQL_CLEANUP_THREADS.forEach(this::stopThread);
  }

  void close() {
    stopDriverThreads();
    try {
      if (jar != null) {
        ((URLClassLoader) source).close();
      }
    } catch (IOException e) {
      Log.debug("Closing the JDBC driver's jar failed: " + e);
    }
  }

  private void stopThread(String className) {
    Class<?> thread = findLoadedClass(className);
    try {
      for (Method method : thread == null ? new Method[0] : thread.getMethods()) {
        // Connector/J has renamed this method, and some releases have both.
        if (method.getName().matches("uncheckedShutdown|shutdown")) {
          method.invoke(null);
        }
      }
    } catch (ReflectiveOperationException | LinkageError e) {
      Log.debug("Stopping the JDBC driver's thread failed: " + e);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.startsWith("org.slf4j.")) {
      // The agent's SLF4J logs nothing. A copy of the application's would open its log files again.
      return Class.forName(name);
    }
    try (InputStream file = source.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = DriverSideEffectRemover.rewrite(file);
      return defineClass(name, bytes, 0, bytes.length, getClass().getProtectionDomain());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  protected @Nullable URL findResource(String name) {
    return source.getResource(name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) throws IOException {
    return source.getResources(name);
  }

  private static URL[] urls(Path jar) {
    try {
      return new URL[] {jar.toUri().toURL()};
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
