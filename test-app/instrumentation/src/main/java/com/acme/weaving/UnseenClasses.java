package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;

/** Classes that are loaded at the moments when it is hardest for the agent to see them. */
public final class UnseenClasses {
  private static final String PREFIX = UnseenClasses.class.getName() + "$";
  private static final AtomicBoolean LOAD_FROM_TRANSFORMER = new AtomicBoolean();
  private static final CompletableFuture<Void> MAY_GO_ON = new CompletableFuture<>();

  private static volatile Class<?> loadedFromTransformer;
  private static FutureTask<Class<?>> stalledLoad;

  private UnseenClasses() {}

  /** Another agent, which loads a class when it is shown one of Lockweave's. */
  public static void premain(String options, Instrumentation instrumentation) {
    instrumentation.addTransformer(
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
            if (name != null
                && name.startsWith("dev/lockweave/")
                && LOAD_FROM_TRANSFORMER.getAndSet(false)) {
              loadedFromTransformer = Annotated.class;
            }
            return null;
          }
        });
  }

  /** The first locked call loads classes of Lockweave. */
  public static String loadedByAnotherAgent() throws ReflectiveOperationException {
    LOAD_FROM_TRANSFORMER.set(true);
    Methods.open();
    while (loadedFromTransformer == null) {
      Thread.yield();
    }
    return run(loadedFromTransformer);
  }

  /**
   * The agent asks a loader for a resource while it weaves, and the loader then defines two classes
   * in a way that the agent cannot repeat with other bytes.
   */
  public static String definedWhileAnotherIsWoven() throws Exception {
    DirectBufferLoader inner = new DirectBufferLoader();
    AtomicBoolean wasRefused = new AtomicBoolean();
    new ClassLoaders.NoResourceLoader() {
      @Override
      public InputStream getResourceAsStream(String name) {
        inner.define("Plain");
        try {
          inner.define("Annotated");
        } catch (VirtualMachineError refusal) {
          wasRefused.set(true);
        }
        return null;
      }
    }.loadClass("com.acme.secret.Hinges");
    return run(inner.define("Plain"))
        + (wasRefused.get() ? " refused, and later " : " ")
        + run(inner.define("Annotated"));
  }

  /**
   * Stalls a load after the agent has passed the class, and before the JVM lists it as loaded. Only
   * Java 8 lets an application reach the list whose monitor does that.
   */
  public static String beginStalledLoad() throws Exception {
    DirectBufferLoader loader = new DirectBufferLoader();
    Field field = ClassLoader.class.getDeclaredField("classes");
    field.setAccessible(true);
    Object classes = field.get(loader);
    stalledLoad = new FutureTask<>(() -> loader.define("Plain"));
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    new Thread(
            () -> {
              synchronized (classes) {
                Thread loading = new Thread(stalledLoad);
                loading.start();
                while (!isWaitingFor(classes, loading)) {
                  Thread.yield();
                }
                stalled.complete(null);
                MAY_GO_ON.join();
              }
            })
        .start();
    stalled.join();
    return "stalled";
  }

  public static boolean isReloadWaiting() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getMethodName().equals("awaitAdmittedClasses"));
  }

  public static String finishStalledLoad() throws Exception {
    MAY_GO_ON.complete(null);
    return stalledLoad.get().getName();
  }

  public static String callStalledClass() throws Exception {
    return run(stalledLoad.get());
  }

  private static boolean isWaitingFor(Object monitor, Thread thread) {
    LockInfo lock = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).getLockInfo();
    return lock != null && lock.getIdentityHashCode() == System.identityHashCode(monitor);
  }

  private static String run(Class<?> type) throws ReflectiveOperationException {
    return (String) type.getMethod("run").invoke(null);
  }

  public static class Plain {
    public static String run() {
      return HeldLocks.keys();
    }
  }

  public static class Annotated {
    @DistributedLock(name = "unseen")
    public static String run() {
      return HeldLocks.keys();
    }
  }

  /** A direct buffer goes straight to the JVM, as the classes of a CDS archive do. */
  private static final class DirectBufferLoader extends ClassLoader {
    Class<?> define(String simpleName) {
      String name = PREFIX + simpleName;
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try {
        byte[] classFile = ClassLoaders.read(name);
        ByteBuffer buffer = ByteBuffer.allocateDirect(classFile.length);
        buffer.duplicate().put(classFile);
        return defineClass(name, buffer, UnseenClasses.class.getProtectionDomain());
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
