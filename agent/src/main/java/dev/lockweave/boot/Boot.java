package dev.lockweave.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.AllPermission;
import java.security.CodeSource;
import java.util.Objects;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The jar's entry points. */
public final class Boot {
  private static final int EXIT_CANNOT_START = 2;

  /** One for the life of the JVM, so that a second agent or a later attach finds the first. */
  private static @Nullable ClassLoader loader;

  private Boot() {}

  public static void premain(@Nullable String rules, Instrumentation instrumentation)
      throws Throwable {
    if (!checkPermissions()) {
      System.exit(EXIT_CANNOT_START);
    }
    if (!isRunningOwnCommand()) {
      invoke(launcherMethod("premain"), rules, instrumentation);
    }
  }

  public static void agentmain(@Nullable String request, Instrumentation instrumentation)
      throws Throwable {
    if (checkPermissions()) {
      invoke(launcherMethod("agentmain"), request, instrumentation);
    }
  }

  public static void main(String[] args) throws Throwable {
    Class<?> cli = loader().loadClass("dev.lockweave.cli.Cli");
    invoke(cli.getMethod("main", String[].class), (Object) args);
  }

  /** Prints the grant that is missing, if a security manager restricts the agent. */
  private static boolean checkPermissions() throws IOException {
    SecurityManager manager = System.getSecurityManager();
    try {
      if (manager != null) {
        manager.checkPermission(new AllPermission());
      }
      return true;
    } catch (SecurityException denied) {
      System.err.println(
          "[lockweave] ERROR Lockweave cannot start under this security policy. Add to it: grant"
              + " codeBase \""
              + jarFromResource()
              + "\" { permission java.security.AllPermission; };");
      return false;
    }
  }

  /** JAVA_TOOL_OPTIONS gives the agent to our own commands too, which must not become nodes. */
  private static boolean isRunningOwnCommand() {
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

  private static Method launcherMethod(String name) throws ReflectiveOperationException {
    return loader()
        .loadClass("dev.lockweave.agent.AgentLauncher")
        .getMethod(name, String.class, Instrumentation.class);
  }

  private static void invoke(Method method, @Nullable Object... args) throws Throwable {
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(loader());
    try {
      method.invoke(null, args);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  private static synchronized ClassLoader loader() {
    if (loader == null) {
      // A class on the boot class path has no code source.
      CodeSource source = Boot.class.getProtectionDomain().getCodeSource();
      try {
        URL jar = source == null ? jarFromResource() : source.getLocation();
        loader =
            new IsolatedLoader(
                new JarFile(new File(jar.toURI()), false), Boot.class.getProtectionDomain());
      } catch (IOException | URISyntaxException e) {
        throw new IllegalStateException("Lockweave cannot read its own jar", e);
      }
    }
    return loader;
  }

  /** Unlike the code source, this needs no permission. */
  private static URL jarFromResource() throws IOException {
    URL classFile = Objects.requireNonNull(Boot.class.getResource("Boot.class"));
    return ((JarURLConnection) classFile.openConnection()).getJarFileURL();
  }
}
