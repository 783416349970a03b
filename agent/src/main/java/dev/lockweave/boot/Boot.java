package dev.lockweave.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The jar's entry points. */
public final class Boot {
  /** One for the life of the JVM, so that a second agent or a later attach meets the first. */
  private static final ClassLoader LOADER = loader();

  private Boot() {}

  public static void premain(@Nullable String rules, Instrumentation instrumentation)
      throws Throwable {
    if (!runsCommand()) {
      run(entry("premain"), rules, instrumentation);
    }
  }

  public static void agentmain(@Nullable String request, Instrumentation instrumentation)
      throws Throwable {
    run(entry("agentmain"), request, instrumentation);
  }

  public static void main(String[] args) throws Throwable {
    run(LOADER.loadClass("dev.lockweave.cli.Cli").getMethod("main", String[].class), (Object) args);
  }

  /** JAVA_TOOL_OPTIONS gives the agent to our own commands too, which must not become nodes. */
  private static boolean runsCommand() {
    String jar = System.getProperty("java.class.path", "").split(File.pathSeparator, 2)[0];
    if (jar.isEmpty() || !System.getProperty("sun.java.command", "").startsWith(jar)) {
      return false;
    }
    try (JarFile main = new JarFile(jar, false)) {
      Manifest manifest = main.getManifest();
      return manifest != null
          && Boot.class.getName().equals(manifest.getMainAttributes().getValue("Main-Class"));
    } catch (IOException notAJar) {
      return false;
    }
  }

  private static Method entry(String name) throws ReflectiveOperationException {
    return LOADER
        .loadClass("dev.lockweave.agent.AgentLauncher")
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
