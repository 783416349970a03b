package dev.lockweave.agent;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.store.LockStore;
import dev.lockweave.store.ReloadingStore;
import dev.lockweave.store.StoreSettings;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;

/**
 * Loads new copies of the remote stores and their client libraries for a {@link ReloadingStore}.
 * All other classes are the agent's own.
 */
final class StoreClassLoader extends ClassLoader {
  private static final String[] COPIED = {
    StoreFactory.class.getName(),
    "dev.lockweave.store.redis.",
    "dev.lockweave.store.quorum.",
    "dev.lockweave.store.jdbc.",
    "org.redisson.",
    "io.netty.",
    "org.slf4j.",
  };

  static {
    registerAsParallelCapable();
  }

  private StoreClassLoader() {
    super(StoreClassLoader.class.getClassLoader());
  }

  /** As {@link StoreFactory#open}, in a loader of its own. */
  static LockStore open(StoreSettings settings) {
    try {
      Class<?> factory = new StoreClassLoader().loadClass(StoreFactory.class.getName());
      return (LockStore) factory.getMethod("open", StoreSettings.class).invoke(null, settings);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The store could not be loaded again", e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (Stream.of(COPIED).noneMatch(name::startsWith)) {
      return getParent().loadClass(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = ClassFiles.readAll(file);
      return defineClass(name, bytes, 0, bytes.length, getClass().getProtectionDomain());
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
