package dev.lockweave.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** The jar's entry points. */
public final class Boot {
  /** One for the life of the JVM, so that a second agent or a later attach meets the first. */
  private static final ClassLoader LOADER = loader();

  private Boot() {}

  public static void premain(@Nullable String rules, Instrumentation instrumentation)
      throws Throwable {
    run(entry("premain"), rules, instrumentation);
  }

  public static void agentmain(@Nullable String request, Instrumentation instrumentation)
      throws Throwable {
    run(entry("agentmain"), request, instrumentation);
  }

  public static void main(String[] args) throws Throwable {
    run(LOADER.loadClass("dev.lockweave.cli.Cli").getMethod("main", String[].class), (Object) args);
  }

  private static Method entry(String name) throws ReflectiveOperationException {
    return LOADER
        .loadClass("dev.lockweave.agent.Launcher")
        .getMethod(name, String.class, Instrumentation.class);
  }

  private static void run(Method entry, @Nullable Object... args) throws Throwable {
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(LOADER);
    try {
      entry.invoke(null, args);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  private static ClassLoader loader() {
    ProtectionDomain domain = Boot.class.getProtectionDomain();
    try {
      File jar = new File(domain.getCodeSource().getLocation().toURI());
      return new IsolatedLoader(new JarFile(jar, false), domain);
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Lockweave cannot read its own jar", e);
    }
  }
}
