package dev.lockweave.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.AccessController;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.function.BooleanSupplier;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries. The jar is on the application's class path, so it holds them
 * as {@code isolated/<name>.bin}, which no other loader or class path scanner takes for a class.
 */
final class IsolatedLoader extends ClassLoader implements BooleanSupplier {
  static {
    registerAsParallelCapable();
  }

  private static final int UTF8_TAG = 1;

  /** The size of each kind of entry in a class file's constant pool, by its tag. */
  private static final byte[] CONSTANT_SIZES = {
    0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4
  };

  private final JarFile jar;
  private final ProtectionDomain domain;
  private final ThreadLocal<Boolean> defining = new ThreadLocal<>();

  IsolatedLoader(JarFile jar, ProtectionDomain domain) throws IOException {
    super(platformLoader());
    this.jar = jar;
    this.domain = domain;
    String version = jar.getManifest().getMainAttributes().getValue("Implementation-Version");
    definePackage("dev.lockweave.host", null, null, null, null, version, null, null);
  }

  private static ClassLoader platformLoader() {
    ClassLoader loader = getSystemClassLoader();
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }

  /** The jar comes first: a library on the boot or extension path must not replace ours. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (System.getSecurityManager() == null) {
      return load(name);
    }
    // The thread can be the application's, whose permissions may not allow loading sun.* classes.
    try {
      return AccessController.doPrivileged((PrivilegedExceptionAction<Class<?>>) () -> load(name));
    } catch (PrivilegedActionException e) {
      throw (ClassNotFoundException) e.getException();
    }
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    // Netty would set up the JVM's flight recorder, and fill the application's recordings.
    if (name.startsWith("jdk.jfr.")) {
      throw new ClassNotFoundException(name);
    }
    ZipEntry entry = name.startsWith("java.") ? null : classEntry(name);
    if (entry == null) {
      return getParent().loadClass(name);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : defineOnce(name, entry);
  }

  /**
   * Takes no lock. Defining a class runs other agents' transformers, which load their classes; a
   * thread that is loading one of those may be in our transformer, waiting for this very class.
   */
  private Class<?> defineOnce(String name, ZipEntry entry) throws ClassNotFoundException {
    Boolean alreadyDefining = defining.get();
    defining.set(true);
    try {
      return define(name, entry);
    } catch (LinkageError e) {
      Class<?> byAnotherThread = findLoadedClass(name);
      if (byAnotherThread == null) {
        throw e;
      }
      return byAnotherThread;
    } finally {
      if (alreadyDefining == null) {
        defining.remove();
      }
    }
  }

  /** Whether this thread is in the middle of defining one of the agent's classes. */
  @Override
  public boolean getAsBoolean() {
    return defining.get() != null;
  }

  private Class<?> define(String name, ZipEntry entry) throws ClassNotFoundException {
    byte[] bytes = new byte[(int) entry.getSize()];
    try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
      in.readFully(bytes);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
    loadSupertypes(bytes);
    return defineClass(name, bytes, 0, bytes.length, domain);
  }

  /**
   * Another agent may load a class while it looks at one of ours, and weaving that class may need
   * any other of ours. If the JVM were then loading a supertype for it, the JVM would take that for
   * a circular hierarchy, and refuse the class for good.
   */
  private void loadSupertypes(byte[] classFile) throws ClassNotFoundException {
    int[] constants = constantOffsets(classFile);
    // The flags and the class's own name are followed by its superclass and its interfaces.
    int flags = constants[constants.length - 1];
    for (int i = 0; i <= unsignedShort(classFile, flags + 6); i++) {
      int type = constants[unsignedShort(classFile, i == 0 ? flags + 4 : flags + 6 + 2 * i)];
      int text = constants[unsignedShort(classFile, type + 1)];
      String name =
          new String(classFile, text + 3, unsignedShort(classFile, text + 1), UTF_8)
              .replace('/', '.');
      if (!name.startsWith("java.") && findLoadedClass(name) == null) {
        ZipEntry entry = classEntry(name);
        if (entry != null) {
          defineOnce(name, entry);
        }
      }
    }
  }

  /**
   * Where each constant begins, and lastly where the pool ends. This loop is the first hot code of
   * a start, so it stands alone: the JIT would otherwise compile all of class loading with it.
   */
  private static int[] constantOffsets(byte[] classFile) {
    int[] offsets = new int[unsignedShort(classFile, 8) + 1];
    offsets[1] = 10;
    for (int i = 1; i < offsets.length - 1; ) {
      int at = offsets[i];
      int tag = classFile[at];
      int size = CONSTANT_SIZES[tag] + (tag == UTF8_TAG ? unsignedShort(classFile, at + 1) : 0);
      // A long or a double takes two places.
      i += CONSTANT_SIZES[tag] == 8 ? 2 : 1;
      offsets[i] = at + 1 + size;
    }
    return offsets;
  }

  private static int unsignedShort(byte[] bytes, int at) {
    return (bytes[at] & 0xff) << 8 | (bytes[at + 1] & 0xff);
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  @Override
  protected @Nullable URL findResource(String name) {
    ZipEntry entry = entry(name);
    try {
      return entry == null
          ? null
          : new URL("lockweave", "", -1, "/" + name, new JarEntryHandler(entry));
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    URL own = findResource(name);
    return own == null
        ? Collections.emptyEnumeration()
        : Collections.enumeration(Collections.singleton(own));
  }

  private @Nullable ZipEntry classEntry(String className) {
    return entry(className.replace('.', '/') + ".class");
  }

  private @Nullable ZipEntry entry(String name) {
    return jar.getEntry("isolated/" + name + ".bin");
  }

  /**
   * Reads from the jar that is already open, because an application can replace the handler of jar
   * URLs, and a deployment can replace the file.
   */
  private final class JarEntryHandler extends URLStreamHandler {
    private final ZipEntry entry;

    JarEntryHandler(ZipEntry entry) {
      this.entry = entry;
    }

    @Override
    protected URLConnection openConnection(URL address) {
      return new URLConnection(address) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() throws IOException {
          return jar.getInputStream(entry);
        }
      };
    }
  }
}
