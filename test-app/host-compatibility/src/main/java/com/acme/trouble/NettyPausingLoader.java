package com.acme.trouble;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds up the first initialiser of the agent's Netty that reads a system property, until {@link
 * TroubledBank} has filled the heap. It is a system class loader only because that is created
 * before any agent starts.
 */
public final class NettyPausingLoader extends URLClassLoader {
  static final CompletableFuture<Void> PAUSED = new CompletableFuture<>();

  public NettyPausingLoader(ClassLoader parent) {
    super(new URL[0], parent);
    Properties properties = new PausingProperties();
    properties.putAll(System.getProperties());
    System.setProperties(properties);
  }

  /** The JVM calls this with the agent's jar. */
  void appendToClassPathForInstrumentation(String jar) throws MalformedURLException {
    addURL(new File(jar).toURI().toURL());
  }

  @SuppressWarnings("serial")
  private static final class PausingProperties extends Properties {
    private byte[] allocated;

    @Override
    public String getProperty(String name) {
      if (name.startsWith("io.netty") && PAUSED.complete(null)) {
        while (!TroubledBank.heapIsFull) {
          LockSupport.parkNanos(1_000_000);
        }
        // An initialiser needs memory, and this is more than another thread could have left free.
        allocated = new byte[1 << 26];
      }
      return super.getProperty(name);
    }
  }
}
