package com.acme.weaving;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;

/** Class loaders that get in an agent's way. */
public final class Loaders {
  private static final ClassLoader KEPT = new Secretive();

  private Loaders() {}

  public static Object kept() throws Exception {
    return call(KEPT, "com.acme.secret.Vault");
  }

  public static Object secretive() throws Exception {
    return call(new Secretive(), "com.acme.secret.Vault");
  }

  /** The loader is not parallel capable, and is locked while the superclass is woven. */
  public static Object superclassFirst() throws Exception {
    ClassLoader loader = new Secretive();
    loader.loadClass("com.acme.secret.Hinges").getConstructor().newInstance();
    return call(loader, "com.acme.secret.Vault");
  }

  /** Makes the loader need {@link Helper} while the agent asks it for a superclass. */
  public static Object needsHelper() throws Exception {
    ClassLoader loader =
        new Secretive() {
          @Override
          public InputStream getResourceAsStream(String name) {
            Helper.touch();
            return null;
          }
        };
    return call(loader, "com.acme.secret.Vault");
  }

  public static boolean collected() throws Exception {
    ClassLoader loader = new Secretive();
    call(loader, "com.acme.secret.Vault");
    WeakReference<ClassLoader> dropped = new WeakReference<>(loader);
    loader = null;
    for (int i = 0; i < 50 && dropped.get() != null; i++) {
      System.gc();
      Thread.sleep(20);
    }
    return dropped.get() == null;
  }

  private static Object call(ClassLoader loader, String className) throws Exception {
    return ((Callable<?>) loader.loadClass(className).getConstructor().newInstance()).call();
  }

  public static class Helper {
    static void touch() {}

    public static String run() {
      return Probe.held();
    }
  }

  /** Serves no resources and gives no names, as loaders of encrypted or generated code do. */
  static class Secretive extends ClassLoader {
    Secretive() {
      super(null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!name.startsWith("com.acme.secret.")) {
        return Class.forName(name);
      }
      try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0; next = in.read()) {
          bytes.write(next);
        }
        return defineClass(null, bytes.toByteArray(), 0, bytes.size());
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
