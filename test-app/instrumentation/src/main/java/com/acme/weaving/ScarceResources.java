package com.acme.weaving;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Set;
import java.util.TreeSet;

/** Classes that are first loaded while the stack or the heap is nearly full. */
public final class ScarceResources {
  private static final String NAME = ScarceResources.class.getName() + "$Selected";
  private static final int LOADERS = 2;

  private static volatile Object[] ballast;

  private ScarceResources() {}

  /**
   * Each loader tries again one frame further up, and so meets every depth at which a load fails.
   */
  public static String fullStack() throws Exception {
    Set<String> results = new TreeSet<>();
    results.add(call(new OneClassLoader(NAME).define()));
    for (int i = 0; i < LOADERS; i++) {
      results.add(call(defineAtTheDeepest(new OneClassLoader(NAME))));
    }
    return String.join(" ", results);
  }

  private static Class<?> defineAtTheDeepest(OneClassLoader loader) {
    try {
      return defineAtTheDeepest(loader);
    } catch (StackOverflowError overflow) {
      return loader.define();
    }
  }

  /**
   * Frees the heap bit by bit until a class of two megabytes loads. At first the JVM has no room to
   * show it to the agent, and then the agent has no room to weave it.
   */
  public static String fullHeap() throws Exception {
    call(new OneClassLoader(NAME).define());
    OneClassLoader loader = new OneClassLoader("com.acme.weaving.Padded");
    Class<?> loaded = null;
    try {
      fill(64 * 1024);
      while (loaded == null) {
        free(3);
        loaded = defineIfThereIsRoom(loader);
      }
    } finally {
      ballast = null;
    }
    return callOnceTheStoreIsBack(loaded);
  }

  private static Class<?> defineIfThereIsRoom(OneClassLoader loader) {
    try {
      return loader.define();
    } catch (OutOfMemoryError stillFull) {
      return null;
    }
  }

  /** The full heap may also have broken the agent's connection. */
  private static String callOnceTheStoreIsBack(Class<?> type) throws Exception {
    while (true) {
      try {
        return call(type);
      } catch (InvocationTargetException failure) {
        if (!failure.getCause().getClass().getSimpleName().equals("LockUnavailableException")) {
          return failure.getCause().toString();
        }
        Thread.sleep(50);
      }
    }
  }

  private static void fill(int linkLength) {
    boolean full = false;
    while (!full) {
      try {
        Object[] link = new Object[linkLength];
        link[0] = ballast;
        ballast = link;
      } catch (OutOfMemoryError e) {
        full = true;
      }
    }
  }

  private static void free(int links) {
    for (int i = 0; i < links; i++) {
      ballast = (Object[]) ballast[0];
    }
  }

  private static String call(Class<?> type) throws Exception {
    return (String) type.getMethod("run").invoke(null);
  }

  public static class Selected {
    public static String run() {
      return HeldLocks.keys();
    }
  }

  private static final class OneClassLoader extends ClassLoader {
    private final String name;
    private final byte[] classFile;

    OneClassLoader(String name) throws IOException {
      this.name = name;
      this.classFile = ClassLoaders.read(name);
    }

    Class<?> define() {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, classFile, 0, classFile.length);
    }
  }
}
