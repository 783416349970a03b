package dev.lockweave.expression;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The application's classes as a script sees them. MVEL tries each dotted name, such as {@code
 * order.id}, as a class whenever it compiles, and a search of the class path costs more than the
 * rest of the script. So this loader remembers which names are no classes.
 */
final class ScriptClassLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final Map<String, ClassNotFoundException> missing = new ConcurrentHashMap<>();

  ScriptClassLoader(ClassLoader application) {
    super(application);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ClassNotFoundException known = missing.get(name);
    if (known != null) {
      throw known;
    }
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException e) {
      missing.put(name, new MissingClassException(name));
      throw e;
    }
  }

  /** A class may only have seemed missing, as when the JVM was out of file descriptors. */
  void forgetMissingClasses() {
    missing.clear();
  }

  /** It has no stack trace, which would keep the classes of the first caller in memory. */
  private static final class MissingClassException extends ClassNotFoundException {
    private static final long serialVersionUID = 1L;

    MissingClassException(String name) {
      super(name);
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}
