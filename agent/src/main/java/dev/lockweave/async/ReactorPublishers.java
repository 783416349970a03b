package dev.lockweave.async;

import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes publishers of one of Reactor's two types, {@code Mono} or {@code Flux}. */
public final class ReactorPublishers {
  private static final String MONO = "reactor.core.publisher.Mono";
  private static final String FLUX = "reactor.core.publisher.Flux";
  private static final ClassValue<ReactorPublishers> OF_TYPE =
      new ClassValue<ReactorPublishers>() {
        @Override
        protected ReactorPublishers computeValue(Class<?> type) {
          return new ReactorPublishers(type);
        }
      };

  private final boolean isMono;
  private final Method empty;
  private final Method error;
  private final Method just;
  private final Method monoJust;
  private final Method monoThen;
  private final Method fromFuture;
  private final Method flatMap;
  private final Method deferContextual;
  private final Method usingWhen;
  private final Method onSuccess;
  private final Method contextWrite;
  private final Method contextOf;
  private final Method contextEntries;

  private ReactorPublishers(Class<?> type) {
    Class<?> mono = ReflectiveCalls.type(MONO, type);
    Class<?> publisher = ReflectiveCalls.type("org.reactivestreams.Publisher", type);
    Class<?> view = ReflectiveCalls.type("reactor.util.context.ContextView", type);
    Class<?> context = ReflectiveCalls.type("reactor.util.context.Context", type);
    Class<?> function = Function.class;
    isMono = type == mono;
    empty = ReflectiveCalls.method(type, "empty");
    error = ReflectiveCalls.method(type, "error", Throwable.class);
    just = ReflectiveCalls.method(type, "just", Object.class);
    monoJust = ReflectiveCalls.method(mono, "just", Object.class);
    monoThen = ReflectiveCalls.method(mono, "then", mono);
    fromFuture = ReflectiveCalls.method(mono, "fromFuture", CompletableFuture.class);
    flatMap = ReflectiveCalls.method(mono, isMono ? "flatMap" : "flatMapMany", function);
    deferContextual = ReflectiveCalls.method(type, "deferContextual", function);
    usingWhen =
        ReflectiveCalls.method(
            type, "usingWhen", publisher, function, function, BiFunction.class, function);
    onSuccess =
        isMono
            ? ReflectiveCalls.method(type, "doOnSuccess", Consumer.class)
            : ReflectiveCalls.method(type, "doOnComplete", Runnable.class);
    contextWrite = ReflectiveCalls.method(type, "contextWrite", view);
    contextOf = ReflectiveCalls.method(context, "of", Object.class, Object.class);
    contextEntries = ReflectiveCalls.method(view, "stream");
  }

  /** Whether this is {@code Mono} or {@code Flux} itself, in Reactor 3.4 or later. */
  public static boolean isMonoOrFlux(Class<?> type) {
    return (type.getName().equals(MONO) || type.getName().equals(FLUX))
        && Arrays.stream(type.getMethods()).anyMatch(m -> m.getName().equals("deferContextual"));
  }

  public static boolean isSeenBy(Class<?> neighbour) {
    try {
      return isMonoOrFlux(ReflectiveCalls.type(MONO, neighbour));
    } catch (IllegalStateException absent) {
      return false;
    }
  }

  public static ReactorPublishers of(Class<?> type) {
    return OF_TYPE.get(type);
  }

  public static ReactorPublishers ofInstance(Object publisher) {
    Class<?> mono = ReflectiveCalls.type(MONO, publisher.getClass());
    return of(mono.isInstance(publisher) ? mono : ReflectiveCalls.type(FLUX, mono));
  }

  public static ReactorPublishers monoSeenBy(Class<?> neighbour) {
    return of(ReflectiveCalls.type(MONO, neighbour));
  }

  /** A publisher of this value, or of none. */
  public Object justOrEmpty(@Nullable Object value) {
    return value == null
        ? ReflectiveCalls.get(empty, null)
        : ReflectiveCalls.get(just, null, value);
  }

  public Object error(Throwable failure) {
    return ReflectiveCalls.get(error, null, failure);
  }

  /** The publisher, with an entry in the context of all that it subscribes to. */
  public Object withContext(Object publisher, Object key, Object value) {
    return ReflectiveCalls.get(
        contextWrite, publisher, ReflectiveCalls.get(contextOf, null, key, value));
  }

  /**
   * A publisher that does a fresh piece of work for each subscriber, given its context.
   *
   * @param owner the class of the locked method
   */
  public Object onSubscription(Class<?> owner, Function<Map<Object, Object>, Work> work) {
    Function<Object, Object> subscribe = view -> run(work.apply(entriesOf(view)), owner);
    return ReflectiveCalls.get(deferContextual, null, subscribe);
  }

  /** A {@code Mono} that goes on, after {@code mono}, with the one made for its subscriber. */
  public Object thenWithContext(Object mono, Function<Map<Object, Object>, Object> next) {
    Function<Object, Object> subscribe = view -> next.apply(entriesOf(view));
    return ReflectiveCalls.get(
        monoThen, mono, ReflectiveCalls.get(deferContextual, null, subscribe));
  }

  private Object run(Work work, Class<?> owner) {
    Function<Object, Object> publish = started -> work.publisher();
    // The wait is inside what usingWhen guards, so a cancel at any moment reaches the work.
    Function<Object, Object> start =
        same -> ReflectiveCalls.get(flatMap, goOnAfter(work.start(), owner), publish);
    Function<Object, Object> ended =
        same -> goOnAfter(CallbackExecutor.after(work.workEnded(false)), owner);
    BiFunction<Object, Object, Object> failed =
        (same, failure) -> goOnAfter(CallbackExecutor.after(work.workEnded(true)), owner);
    Object guarded =
        ReflectiveCalls.get(
            usingWhen,
            null,
            ReflectiveCalls.get(monoJust, null, work),
            start,
            ended,
            failed,
            ended);
    // The check stands outside usingWhen, which would wrap its exception.
    Runnable check = work::throwIfLost;
    return ReflectiveCalls.get(
        onSuccess, guarded, isMono ? (Consumer<Object>) value -> check.run() : check);
  }

  /** Without the agent the subscriber would stay on this thread, so its locals go along. */
  private Object goOnAfter(CompletableFuture<?> step, Class<?> owner) {
    if (step.isDone()) {
      return mono(step);
    }
    ThreadLocalValues locals = ThreadLocalValues.ofCurrentThread(owner);
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    step.thenRun(
            () -> {
              Runnable restore = locals.apply();
              try {
                next.complete(true);
              } finally {
                restore.run();
              }
            })
        .exceptionally(
            failure -> {
              next.completeExceptionally(failure);
              return null;
            });
    return mono(next);
  }

  /** It wraps a copy of the future, because a cancelled subscriber cancels the one it is given. */
  public Object mono(CompletableFuture<?> future) {
    return ReflectiveCalls.get(fromFuture, null, future.thenApply(done -> true));
  }

  Map<Object, Object> entriesOf(Object view) {
    return ((Stream<?>) ReflectiveCalls.get(contextEntries, view))
        .map(entry -> (Map.Entry<?, ?>) entry)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** One subscriber's work. A cancel ends it like a completion, and may come at any moment. */
  public interface Work {
    /** Completes normally, on a thread that may run the application's code. */
    CompletableFuture<?> start();

    /** What to subscribe to, once started. */
    Object publisher();

    /** As {@link CompletionListener#workEnded}. */
    CompletableFuture<?> workEnded(boolean failed);

    /** As {@link CompletionListener#throwIfLost}. */
    void throwIfLost();
  }
}
