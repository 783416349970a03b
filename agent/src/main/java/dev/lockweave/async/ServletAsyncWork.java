package dev.lockweave.async;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.ref.WeakReference;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The work of a servlet request that a locked body has put into asynchronous mode. It ends when the
 * application calls {@code complete} or {@code dispatch} on the {@code AsyncContext}.
 */
public final class ServletAsyncWork {
  private static final AtomicLong STARTS = new AtomicLong();

  /** The last start on this thread, by its number. It is weak, so that it pins nothing. */
  private static final ThreadLocal<Map.@Nullable Entry<Long, WeakReference<SignalledWork>>>
      LAST_START = new ThreadLocal<>();

  /** The threads on which a container is handling a time-out, and completes the request itself. */
  private static final Map<SignalledWork, Thread> TIMING_OUT =
      Collections.synchronizedMap(new WeakHashMap<>());

  private ServletAsyncWork() {}

  /** {@code holdsLock} tells whether the current thread is in a locked call. */
  public static List<MethodHook> hooks(BooleanSupplier holdsLock) {
    List<MethodHook> hooks = new ArrayList<>();
    for (String servlet : Arrays.asList("javax.servlet.", "jakarta.servlet.")) {
      InterceptedCall afterStart = (context, thrown) -> onStart(servlet, context);
      hooks.add(
          MethodHook.of(
              servlet + "ServletRequest#startAsync",
              (self, args) -> holdsLock.getAsBoolean() ? afterStart : null));
      hooks.add(MethodHook.of(servlet + "AsyncContext#complete", (self, args) -> onEnd(self)));
      hooks.add(MethodHook.of(servlet + "AsyncContext#dispatch", (self, args) -> onEnd(self)));
    }
    return hooks;
  }

  /** To be taken before a body, and given to {@link #startedSince} after it. */
  public static long mark() {
    return STARTS.get();
  }

  /** The work that this thread has started since the mark, if any. */
  public static @Nullable AsyncWork startedSince(long mark, Class<?> owner) {
    Map.Entry<Long, WeakReference<SignalledWork>> last =
        STARTS.get() == mark ? null : LAST_START.get();
    SignalledWork work = last != null && last.getKey() > mark ? last.getValue().get() : null;
    return work == null ? null : work.startedBy(owner);
  }

  private static @Nullable Object onStart(String servletPackage, @Nullable Object context) {
    SignalledWork known = context == null ? null : SignalledWork.find(context);
    // A request's wrappers each report the same start.
    if (context != null && (known == null || known.isDone())) {
      SignalledWork work = SignalledWork.restart(context);
      Class<?> listenerApi =
          ReflectiveCalls.type(servletPackage + "AsyncListener", context.getClass());
      Class<?> contextApi =
          ReflectiveCalls.type(servletPackage + "AsyncContext", context.getClass());
      Object listener =
          ReflectiveCalls.implement((event, args) -> onEvent(work, event), listenerApi);
      ReflectiveCalls.call(
          ReflectiveCalls.method(contextApi, "addListener", listenerApi), context, listener);
      LAST_START.set(
          new SimpleImmutableEntry<>(STARTS.incrementAndGet(), new WeakReference<>(work)));
    }
    return context;
  }

  private static @Nullable Object onEvent(SignalledWork work, String event) {
    if (event.equals("onTimeout") || event.equals("onError")) {
      work.markTimedOut();
      TIMING_OUT.put(work, Thread.currentThread());
    } else if (event.equals("onComplete")) {
      TIMING_OUT.remove(work);
      work.markRequestOver();
      // After a detach, this is the only sign of the end.
      if (!work.hasTimedOut()) {
        work.signalEnd(false);
      }
    }
    return null;
  }

  private static @Nullable InterceptedCall onEnd(@Nullable Object context) {
    SignalledWork work = SignalledWork.find(Objects.requireNonNull(context));
    if (work != null && !Thread.currentThread().equals(TIMING_OUT.get(work))) {
      work.signalEnd(false);
    }
    return null;
  }
}
