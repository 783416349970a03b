package dev.lockweave.http;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for annotations that use HTTP when a web application starts. Waiting until such a class
 * loads would be too late: that often happens during a request, and a method that is already
 * running cannot be woven.
 */
public final class WebAppStartHooks implements MethodHook.EntryHandler {
  private static final String API_CLASS_FILE = "dev/lockweave/DistributedLock.class";

  private final BooleanSupplier hasOnlyAnnotations;
  private final Runnable followRequests;

  // Guarded by this.
  private final Set<ClassLoader> searched = Collections.newSetFromMap(new WeakHashMap<>());

  /**
   * @param hasOnlyAnnotations whether the rules file selects no method
   * @param followRequests puts {@link HttpHooks} in force before it returns
   */
  public WebAppStartHooks(BooleanSupplier hasOnlyAnnotations, Runnable followRequests) {
    this.hasOnlyAnnotations = hasOnlyAnnotations;
    this.followRequests = followRequests;
  }

  /** Even a servlet that starts with its first request does so before that request reaches it. */
  public List<MethodHook> all() {
    List<MethodHook> hooks = new ArrayList<>();
    for (String servlet : Arrays.asList("javax.servlet.", "jakarta.servlet.")) {
      hooks.add(MethodHook.of(servlet + "Servlet#init(ServletConfig)", this));
      hooks.add(MethodHook.of(servlet + "ServletContextListener#contextInitialized", this));
    }
    return hooks;
  }

  /** Other servlets wait here while the first one's search goes on. */
  @Override
  public synchronized @Nullable InterceptedCall enter(
      @Nullable Object self, @Nullable Object[] args) {
    // The container has made the web application's loader the thread's.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Object configOrEvent = args[0];
    if (loader == null || configOrEvent == null || !searched.add(loader)) {
      return null;
    }
    try {
      if (hasOnlyAnnotations.getAsBoolean() || loader.getResource(API_CLASS_FILE) != null) {
        Object context = new ServletObject(configOrEvent).call("getServletContext");
        if (HttpAnnotationSearch.inWar(new ServletObject(Objects.requireNonNull(context)))
            || HttpAnnotationSearch.onClassPath(System.getProperty("java.class.path", ""))) {
          followRequests.run();
        }
      }
    } catch (RuntimeException failure) {
      Log.warn("The agent could not look for annotations that use HTTP: " + failure);
    }
    return null;
  }
}
