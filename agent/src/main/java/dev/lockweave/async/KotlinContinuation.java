package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The continuation that a Kotlin {@code suspend} function is given, reached by reflection. */
public final class KotlinContinuation {
  private final KotlinApi api;
  private final Object continuation;

  public KotlinContinuation(Object continuation) {
    this.api = KotlinApi.seenBy(continuation.getClass());
    this.continuation = continuation;
  }

  /** What a function returns to say that its continuation will be resumed later. */
  public Object suspended() {
    return api.suspended;
  }

  /** Hands the caller its result, on this thread. */
  public void resume(@Nullable Object value, @Nullable Throwable failure) {
    Object result = failure == null ? value : ReflectiveCalls.get(api.createFailure, null, failure);
    ReflectiveCalls.call(api.resumeWith, continuation, result);
  }

  /** Runs a task on the coroutine's dispatcher, or at once if it has none. */
  public void dispatch(Runnable task) {
    Object dispatcher = contextElement(api.interceptorKey);
    if (dispatcher == null) {
      task.run();
      return;
    }
    Object step = wrap(this, (value, failure) -> task.run());
    ReflectiveCalls.call(
        api.resumeWith,
        ReflectiveCalls.get(api.interceptContinuation, dispatcher, step),
        (Object) null);
  }

  /**
   * A continuation to give the function in place of this one. It tells {@code onResult} of the
   * function's end, and lets the calls that the function makes find {@code attachment}.
   */
  public Object wrap(
      Object attachment, BiConsumer<@Nullable Object, @Nullable Throwable> onResult) {
    Class<?>[] interfaces = {api.resumeWith.getDeclaringClass(), api.stackFrame};
    return Proxy.newProxyInstance(
        api.stackFrame.getClassLoader(), interfaces, new Wrapper(attachment, onResult));
  }

  /** The nearest attachment of this type among the calls in this coroutine that led here. */
  public <T> @Nullable T findAttachment(Class<T> type) {
    for (Object frame = continuation; frame != null; frame = callerOf(frame)) {
      T attachment = attachmentOf(frame, type);
      if (attachment != null) {
        return attachment;
      }
    }
    return null;
  }

  /**
   * The attachments of all the calls that wait for this coroutine. That includes the calls around a
   * {@code coroutineScope} in which it was launched.
   */
  public <T> List<T> attachmentsOfWaitingCalls(Class<T> type) {
    List<T> found = new ArrayList<>(1);
    Object frame = continuation;
    while (frame != null) {
      T attachment = attachmentOf(frame, type);
      if (attachment != null) {
        found.add(attachment);
      }
      Object caller = callerOf(frame);
      frame = caller != null ? caller : scopeAround(frame);
    }
    return found;
  }

  private static <T> @Nullable T attachmentOf(Object frame, Class<T> type) {
    Object handler =
        Proxy.isProxyClass(frame.getClass()) ? Proxy.getInvocationHandler(frame) : null;
    Object attachment = handler instanceof Wrapper ? ((Wrapper) handler).attachment : null;
    return type.isInstance(attachment) ? type.cast(attachment) : null;
  }

  /** The nearest job above a coroutine's own that is also a frame of some caller, as a scope is. */
  private @Nullable Object scopeAround(Object outermostFrame) {
    boolean hasContext = api.resumeWith.getDeclaringClass().isInstance(outermostFrame);
    Object job = hasContext ? new KotlinContinuation(outermostFrame).job() : null;
    do {
      job = job == null ? null : api.parentOf(job);
    } while (job != null && !api.stackFrame.isInstance(job));
    return job;
  }

  /**
   * Whether the coroutine is simply part of its thread's work, as the one of {@code runBlocking}
   * is.
   */
  public boolean belongsToThread() {
    Object outermost = continuation;
    for (Object frame = continuation; frame != null; frame = callerOf(frame)) {
      outermost = api.resumeWith.getDeclaringClass().isInstance(frame) ? frame : outermost;
    }
    Object job = new KotlinContinuation(outermost).job();
    return job == null || job.getClass().getName().equals("kotlinx.coroutines.BlockingCoroutine");
  }

  private @Nullable Object callerOf(Object frame) {
    return api.stackFrame.isInstance(frame)
        ? ReflectiveCalls.call(api.getCallerFrame, frame)
        : null;
  }

  /** Runs {@code task} as soon as the coroutine is cancelled, until the returned task is run. */
  public Runnable onCancellation(Runnable task) {
    Object job = job();
    return job == null ? () -> {} : api.onCancellation(job, task);
  }

  /** The exception with which the coroutine was cancelled, or null if it was not. */
  public @Nullable Throwable cancellation() {
    Object job = job();
    return job == null ? null : api.cancellationOf(job);
  }

  /**
   * The Reactor context in which Spring keeps a coroutine's transaction; empty if there is none.
   */
  public Map<Object, Object> reactorContext() {
    Object element = contextElement(api.reactorContextKey);
    if (element == null) {
      return Collections.emptyMap();
    }
    Object context =
        ReflectiveCalls.get(ReflectiveCalls.method(element.getClass(), "getContext"), element);
    return ReactorPublishers.monoSeenBy(context.getClass()).entriesOf(context);
  }

  private @Nullable Object job() {
    return contextElement(api.jobKey);
  }

  private @Nullable Object contextElement(@Nullable Object key) {
    return key == null
        ? null
        : ReflectiveCalls.call(
            api.getElement, ReflectiveCalls.get(api.getContext, continuation), key);
  }

  private final class Wrapper implements InvocationHandler {
    final Object attachment;
    private final BiConsumer<@Nullable Object, @Nullable Throwable> onResult;

    Wrapper(Object attachment, BiConsumer<@Nullable Object, @Nullable Throwable> onResult) {
      this.attachment = attachment;
      this.onResult = onResult;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
      switch (method.getName()) {
        case "resumeWith":
          onResult.accept(args[0], api.failureOf(args[0]));
          return null;
        case "getContext":
          return ReflectiveCalls.get(api.getContext, continuation);
        case "getCallerFrame":
          return api.stackFrame.isInstance(continuation) ? continuation : null;
        case "getStackTraceElement":
          return null;
        case "equals":
          return proxy == args[0];
        default:
          return method.invoke(this, args);
      }
    }
  }
}
