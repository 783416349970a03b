package com.acme.weaving;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;

/** Classes that are first loaded while the stack or the heap is nearly full. */
public final class ScarceResources {
  private static final String NAME = ScarceResources.class.getName() + "$Selected";
  private static final int LOADERS = 20;

  private static volatile Object[] ballast;

  private ScarceResources() {}

  /**
   * Each loader tries again one frame further up, and so meets every depth at which a load fails.
   */
  public static String fullStack() throws Exception {
    Set<String> results = new TreeSet<>();
    byte[] classFile = classFile();
    results.add(call(new OneClassLoader(classFile).define()));
    for (int i = 0; i < LOADERS; i++) {
      results.add(call(defineAtTheDeepest(new OneClassLoader(classFile))));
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

  /** Fills the heap for each loader, and frees it bit by bit until the class loads. */
  public static String fullHeap() throws Exception {
    byte[] classFile = classFile();
    Set<String> results = new TreeSet<>();
    results.add(call(new OneClassLoader(classFile).define()));
    OneClassLoader[] loaders = new OneClassLoader[3];
    Arrays.setAll(loaders, i -> new OneClassLoader(classFile));
    try {
      fill(64 * 1024);
      free(4);
      for (OneClassLoader loader : loaders) {
        fill(1024);
        defineAsSoonAsPossible(loader);
      }
    } finally {
      ballast = null;
    }
    for (OneClassLoader loader : loaders) {
      results.add(callOnceTheStoreIsBack(loader.define()));
    }
    return String.join(" ", results);
  }

  private static void defineAsSoonAsPossible(OneClassLoader loader) {
    while (true) {
      try {
        loader.define();
        return;
      } catch (OutOfMemoryError stillFull) {
        free(2);
      }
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

  private static byte[] classFile() throws IOException {
    return ClassLoaders.read(NAME);
  }

  public static class Selected {
    public static String run() {
      return HeldLocks.keys();
    }
  }

  private static final class OneClassLoader extends ClassLoader {
    private final byte[] classFile;

    OneClassLoader(byte[] classFile) {
      this.classFile = classFile;
    }

    Class<?> define() {
      Class<?> loaded = findLoadedClass(NAME);
      return loaded != null ? loaded : defineClass(NAME, classFile, 0, classFile.length);
    }
  }
}
