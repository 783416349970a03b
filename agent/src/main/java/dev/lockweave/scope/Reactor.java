package dev.lockweave.scope;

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
public final class Reactor {
  private static final String MONO = "reactor.core.publisher.Mono";
  private static final String FLUX = "reactor.core.publisher.Flux";
  private static final ClassValue<Reactor> OF_TYPE =
      new ClassValue<Reactor>() {
        @Override
        protected Reactor computeValue(Class<?> type) {
          return new Reactor(type);
        }
      };

  private final boolean isMono;
  private final Method empty;
  private final Method error;
  private final Method just;
  private final Method monoJust;
  private final Method fromFuture;
  private final Method flatMap;
  private final Method deferContextual;
  private final Method usingWhen;
  private final Method onSuccess;
  private final Method contextWrite;
  private final Method contextOf;
  private final Method contextEntries;

  private Reactor(Class<?> type) {
    Class<?> mono = Api.type(MONO, type);
    Class<?> publisher = Api.type("org.reactivestreams.Publisher", type);
    Class<?> view = Api.type("reactor.util.context.ContextView", type);
    Class<?> context = Api.type("reactor.util.context.Context", type);
    Class<?> function = Function.class;
    isMono = type == mono;
    empty = Api.method(type, "empty");
    error = Api.method(type, "error", Throwable.class);
    just = Api.method(type, "just", Object.class);
    monoJust = Api.method(mono, "just", Object.class);
    fromFuture = Api.method(mono, "fromFuture", CompletableFuture.class);
    flatMap = Api.method(mono, isMono ? "flatMap" : "flatMapMany", function);
    deferContextual = Api.method(type, "deferContextual", function);
    usingWhen =
        Api.method(type, "usingWhen", publisher, function, function, BiFunction.class, function);
    onSuccess =
        isMono
            ? Api.method(type, "doOnSuccess", Consumer.class)
            : Api.method(type, "doOnComplete", Runnable.class);
    contextWrite = Api.method(type, "contextWrite", view);
    contextOf = Api.method(context, "of", Object.class, Object.class);
    contextEntries = Api.method(view, "stream");
  }

  /** Whether this is {@code Mono} or {@code Flux} itself, in Reactor 3.4 or later. */
  public static boolean offers(Class<?> type) {
    return (type.getName().equals(MONO) || type.getName().equals(FLUX))
        && Arrays.stream(type.getMethods()).anyMatch(m -> m.getName().equals("deferContextual"));
  }

  public static Reactor of(Class<?> type) {
    return OF_TYPE.get(type);
  }

  static Reactor monoSeenBy(Class<?> neighbour) {
    return of(Api.type(MONO, neighbour));
  }

  /** A publisher of this value, or of none. */
  public Object justOrEmpty(@Nullable Object value) {
    return value == null ? Api.get(empty, null) : Api.get(just, null, value);
  }

  public Object error(Throwable failure) {
    return Api.get(error, null, failure);
  }

  /** The publisher, with an entry in the context of all that it subscribes to. */
  public Object withContext(Object publisher, Object key, Object value) {
    return Api.get(contextWrite, publisher, Api.get(contextOf, null, key, value));
  }

  /** A publisher that does a fresh piece of work for each subscriber, given its context. */
  public Object onSubscription(Function<Map<Object, Object>, Work> work) {
    Function<Object, Object> subscribe = view -> run(work.apply(entries(view)));
    return Api.get(deferContextual, null, subscribe);
  }

  private Object run(Work work) {
    Function<Object, Object> publish = started -> work.publisher();
    // The wait is inside what usingWhen guards, so a cancel at any moment reaches the work.
    Function<Object, Object> start = same -> Api.get(flatMap, mono(work.start()), publish);
    Function<Object, Object> ended = same -> mono(Callbacks.after(work.ended(false)));
    BiFunction<Object, Object, Object> failed =
        (same, failure) -> mono(Callbacks.after(work.ended(true)));
    Object guarded =
        Api.get(usingWhen, null, Api.get(monoJust, null, work), start, ended, failed, ended);
    // Not in usingWhen, which would wrap the exception.
    Runnable check = work::check;
    return Api.get(onSuccess, guarded, isMono ? (Consumer<Object>) value -> check.run() : check);
  }

  /** Of a copy of the future, because a cancelled subscriber cancels the future that it has. */
  Object mono(CompletableFuture<?> future) {
    return Api.get(fromFuture, null, future.thenApply(done -> true));
  }

  private Map<Object, Object> entries(Object view) {
    return ((Stream<?>) Api.get(contextEntries, view))
        .map(entry -> (Map.Entry<?, ?>) entry)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** One subscriber's work. A cancel ends it like a completion, and may come at any moment. */
  public interface Work extends Finish {
    /** Completes normally, on a thread that may run the application's code. */
    CompletableFuture<?> start();

    /** What to subscribe to, once started. */
    Object publisher();
  }
}
