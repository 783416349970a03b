package com.acme.weaving;

import dev.lockweave.DistributedLock;
import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** Classes that no loader can find by name: hidden ones, or before Java 15 anonymous ones. */
public final class HiddenClasses {
  private static final String PREFIX = HiddenClasses.class.getName() + "$";

  private static Task<String> kept;
  private static Callable<?> keptAnnotated;
  private static volatile String heldInInitializer;

  private HiddenClasses() {}

  /** Two hidden classes and an ordinary one have the same name. */
  public static String implementation() throws Exception {
    return task("Worker").run("a") + task("Worker").run("b") + new Worker().run("c");
  }

  public static String keepAnnotated() throws Exception {
    keptAnnotated = (Callable<?>) create("Annotated");
    return (String) keptAnnotated.call();
  }

  public static String inherited() throws Exception {
    return new Base().run("a") + task("Heir").run("b");
  }

  public static String calledByInitializer() throws Exception {
    task("SelfStarter");
    return heldInInitializer;
  }

  public static String referredTo() throws Exception {
    Task<String> reference = task("Worker")::run;
    return reference.run("a");
  }

  /** The JDK makes a hidden class for this from Java 22 on, and a proxy before. */
  public static String methodHandleProxy() throws ReflectiveOperationException {
    MethodType type = MethodType.methodType(String.class);
    return MethodHandleProxies.asInterfaceInstance(
            Query.class, MethodHandles.lookup().findStatic(HeldLocks.class, "keys", type))
        .get();
  }

  public static String withNativeMethod() throws Exception {
    return task("Native") != null ? "defined" : "";
  }

  public static String callKept() throws Exception {
    if (kept == null) {
      kept = task("Worker");
    }
    return kept.run("a");
  }

  @SuppressWarnings("unchecked")
  private static Task<String> task(String simpleName) throws Exception {
    return (Task<String>) create(simpleName);
  }

  private static Object create(String simpleName) throws Exception {
    return define(MethodHandles.lookup(), PREFIX + simpleName).getConstructor().newInstance();
  }

  /** Makes a new hidden class of the file of a class in the lookup's package. */
  public static Class<?> define(MethodHandles.Lookup lookup, String className) {
    try {
      byte[] classFile = ClassLoaders.read(className);
      for (Method method : MethodHandles.Lookup.class.getMethods()) {
        if (method.getName().equals("defineHiddenClass")) {
          Object options = Array.newInstance(method.getParameterTypes()[2].getComponentType(), 0);
          Object defined = method.invoke(lookup, classFile, true, options);
          return ((MethodHandles.Lookup) defined).lookupClass();
        }
      }
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return (Class<?>)
          unsafe
              .getMethod("defineAnonymousClass", Class.class, byte[].class, Object[].class)
              .invoke(instance.get(null), lookup.lookupClass(), classFile, null);
    } catch (InvocationTargetException refused) {
      throw new IllegalStateException(refused.getCause());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void noteHeldInInitializer(String held) {
    heldInInitializer = held;
  }

  public interface Task<T> {
    String run(T key);
  }

  public interface Query {
    String get();
  }

  public static class Worker implements Task<String> {
    @Override
    public String run(String key) {
      return HeldLocks.keys();
    }
  }

  public static class Annotated implements Callable<String> {
    @DistributedLock(name = "annotated")
    @Override
    public String call() {
      return HeldLocks.keys();
    }
  }

  public static class Base {
    public String run(String key) {
      return HeldLocks.keys();
    }
  }

  public static class Heir extends Base implements Task<String> {}

  public static class SelfStarter implements Task<String> {
    static {
      noteHeldInInitializer(new SelfStarter().run("a"));
    }

    @Override
    public String run(String key) {
      return HeldLocks.keys();
    }
  }

  public static class Native implements Task<String> {
    @Override
    public native String run(String key);
  }
}
