package com.acme.app;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls the application's methods by name, and supplies the code that their bodies run. */
public final class MethodInvoker {
  private static final Object[] SERVICES = {new LockedMethods(), new Catalog(), new Billing()};
  private static final ThreadLocal<Runnable> BODY = new ThreadLocal<>();
  static final ThreadLocal<String> USER = new ThreadLocal<>();

  private MethodInvoker() {}

  public static String user() {
    return USER.get();
  }

  static void runBody() {
    BODY.get().run();
  }

  /** A path such as {@code write/read} nests the calls, with the body innermost. */
  static Object call(String path, String key, Runnable body) {
    String[] methods = path.split("/", 2);
    BODY.set(methods.length == 1 ? body : () -> call(methods[1], key, body));
    try {
      for (Object service : SERVICES) {
        for (Method method : service.getClass().getDeclaredMethods()) {
          if (methods[0].equals(method.getName())
              || methods[0].equals(service.getClass().getSimpleName() + "#" + method.getName())) {
            return method.invoke(service, (Object[]) key.split(",", method.getParameterCount()));
          }
        }
      }
      throw new NoSuchMethodException();
    } catch (InvocationTargetException thrown) {
      throw (RuntimeException) thrown.getCause();
    } catch (ReflectiveOperationException absent) {
      throw new IllegalArgumentException(path, absent);
    }
  }
}
