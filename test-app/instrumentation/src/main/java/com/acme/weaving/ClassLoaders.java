package com.acme.weaving;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/** Class loaders that get in an agent's way. */
public final class ClassLoaders {
  private static final ClassLoader LONG_LIVED = new NoResourceLoader();
  private static final CompletableFuture<Void> MAY_GO_ON = new CompletableFuture<>();

  private static FutureTask<Object> slowLoad;

  private ClassLoaders() {}

  public static Object longLived() throws Exception {
    return call(LONG_LIVED, "com.acme.secret.Vault");
  }

  public static String parameterNameWithoutResources() throws ReflectiveOperationException {
    Class<?> vault = LONG_LIVED.loadClass("com.acme.secret.Vault");
    return vault.getMethod("open", String.class).getParameters()[0].getName();
  }

  public static Object withoutResources() throws Exception {
    return call(new NoResourceLoader(), "com.acme.secret.Vault");
  }

  /** The loader is not parallel capable, and is locked while the superclass is woven. */
  public static Object superclassFirst() throws Exception {
    ClassLoader loader = new NoResourceLoader();
    loader.loadClass("com.acme.secret.Hinges").getConstructor().newInstance();
    return call(loader, "com.acme.secret.Vault");
  }

  /** The interface that selects the superclass's method is defined last, by another loader. */
  public static Object interfaceFromAnotherLoader() throws Exception {
    ClassLoader other = new NoResourceLoader();
    ClassLoader loader =
        new NoResourceLoader() {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return name.endsWith("Door") ? other.loadClass(name) : super.findClass(name);
          }
        };
    loader.loadClass("com.acme.secret.Hinges");
    return call(loader, "com.acme.secret.Vault");
  }

  /** Makes the loader call {@link Helper} while the agent asks it for a superclass. */
  public static Object needsHelper() throws Exception {
    Set<String> seen = new TreeSet<>();
    ClassLoader loader =
        new NoResourceLoader() {
          @Override
          public InputStream getResourceAsStream(String name) {
            seen.add(Helper.run());
            return null;
          }
        };
    loader.loadClass("com.acme.secret.Vault");
    seen.add(Helper.run());
    return String.join(" ", seen);
  }

  /** Starts to define a class, and stops in the middle, as it asks for the superclass. */
  public static String beginSlowLoad() {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    ClassLoader loader =
        new NoResourceLoader() {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.endsWith("Hinges")) {
              asked.complete(null);
              MAY_GO_ON.join();
            }
            return super.findClass(name);
          }
        };
    slowLoad = new FutureTask<>(() -> call(loader, "com.acme.secret.Vault"));
    new Thread(slowLoad).start();
    asked.join();
    return "loading";
  }

  public static Object finishSlowLoad() throws Exception {
    MAY_GO_ON.complete(null);
    return slowLoad.get();
  }

  public static boolean collected() throws Exception {
    ClassLoader loader = new NoResourceLoader();
    call(loader, "com.acme.secret.Vault");
    WeakReference<ClassLoader> dropped = new WeakReference<>(loader);
    loader = null;
    for (int i = 0; i < 50 && dropped.get() != null; i++) {
      System.gc();
      Thread.sleep(20);
    }
    return dropped.get() == null;
  }

  static byte[] read(String className) throws IOException {
    try (InputStream in =
        ClassLoader.getSystemResourceAsStream(className.replace('.', '/') + ".class")) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int next = in.read(); next >= 0; next = in.read()) {
        bytes.write(next);
      }
      return bytes.toByteArray();
    }
  }

  private static Object call(ClassLoader loader, String className) throws Exception {
    return ((Callable<?>) loader.loadClass(className).getConstructor().newInstance()).call();
  }

  public static class Helper {

    public static String run() {
      return HeldLocks.keys();
    }
  }

  /** Serves no resources and gives no names, as loaders of encrypted or generated code do. */
  static class NoResourceLoader extends ClassLoader {
    NoResourceLoader() {
      super(null);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (!name.startsWith("com.acme.secret.")) {
        return Class.forName(name);
      }
      try {
        byte[] bytes = read(name);
        return defineClass(null, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
