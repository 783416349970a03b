package dev.lockweave.async;

import dev.lockweave.async.FutureStage.StageKind;
import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Records the {@link CompletableFuture}s that a call's body makes, and that their actions make in
 * turn. A future that times out is done while its work goes on, and has no link to that work, so
 * the links are noted as the futures are made.
 */
public final class StageRecorder {
  /** It is weak, so that no thread pins the agent after a detach. */
  private static final ThreadLocal<@Nullable WeakReference<StageRecorder>> CURRENT =
      new ThreadLocal<>();

  private static volatile Runnable weaver = () -> {};

  private final WeakReference<StageRecorder> self = new WeakReference<>(this);

  // Guarded by this.
  private final Map<CompletableFuture<?>, FutureStage> stages = new WeakHashMap<>(4);

  StageRecorder() {}

  /** Sets how {@link CompletableFuture} is made to call {@link #enter}, when it is first needed. */
  public static void weaveWith(Runnable weaverOfCompletableFuture) {
    weaver = weaverOfCompletableFuture;
  }

  /** Nested calls share a recorder, since the inner one's work may be the outer one's too. */
  public static StageRecorder forCall() {
    weaver.run();
    StageRecorder outer = current();
    return outer != null ? outer : new StageRecorder();
  }

  public static boolean isRecording() {
    return current() != null;
  }

  private static @Nullable StageRecorder current() {
    WeakReference<StageRecorder> reference = CURRENT.get();
    return reference == null ? null : reference.get();
  }

  /** Records what this thread makes, until the returned task is run. */
  public Runnable recordOnThisThread() {
    WeakReference<StageRecorder> before = CURRENT.get();
    Runnable stop = () -> CURRENT.set(before);
    CURRENT.set(self);
    return stop;
  }

  /**
   * Called on entry to each public method of {@link CompletableFuture} that makes a stage or sets a
   * time-out. It replaces the action in {@code args} with a wrapper.
   *
   * @param method the name and the descriptor
   */
  public static @Nullable InterceptedCall enter(
      String method, @Nullable Object receiver, @Nullable Object[] args) {
    StageRecorder recorder = current();
    // The JDK is about to refuse a null, unless it is the value for a time-out.
    if (recorder == null || (args.length > 0 && args[args.length - 1] == null)) {
      return null;
    }
    return method.contains("Timeout(")
        ? recorder.onTimeLimit((CompletableFuture<?>) Objects.requireNonNull(receiver), args)
        : recorder.onNewStage(method, receiver, args);
  }

  private InterceptedCall onTimeLimit(CompletableFuture<?> future, @Nullable Object[] args) {
    TimeUnit unit = (TimeUnit) Objects.requireNonNull(args[args.length - 1]);
    long limit = unit.toNanos((Long) Objects.requireNonNull(args[args.length - 2]));
    long deadline = System.nanoTime() + Math.max(0, limit);
    return (result, thrown) -> {
      stageOf(future).timesOutAt(deadline, future);
      return result;
    };
  }

  private @Nullable InterceptedCall onNewStage(
      String method, @Nullable Object receiver, @Nullable Object[] args) {
    boolean hasAction = method.contains("/function/") || method.contains("/Runnable;");
    int position = method.contains("(Ljava/util/concurrent/CompletionStage;") ? 1 : 0;
    Object action = hasAction ? args[position] : null;
    if (hasAction && (action == null || isAgentCode(action))) {
      return null;
    }
    // completeAsync gives its receiver an action, and does not wait for it.
    List<FutureStage> inputs =
        method.startsWith("completeAsync") ? Collections.emptyList() : inputsOf(receiver, args);
    boolean needsOneInput = method.contains("Either") || method.startsWith("anyOf");
    FutureStage stage =
        new FutureStage(
            needsOneInput ? StageKind.AFTER_ANY_INPUT : StageKind.AFTER_ALL_INPUTS,
            inputs,
            hasAction);
    if (action != null) {
      args[position] =
          new StageAction(stage, self, method.contains("Compose")).wrap(action, method);
    }
    return (result, thrown) -> {
      if (result != null) {
        add((CompletableFuture<?>) result, stage);
      }
      return result;
    };
  }

  private static boolean isAgentCode(Object action) {
    return action.getClass().getClassLoader() == StageRecorder.class.getClassLoader();
  }

  private List<FutureStage> inputsOf(@Nullable Object receiver, @Nullable Object[] args) {
    Object first = args.length == 0 ? null : args[0];
    List<FutureStage> inputs = new ArrayList<>(2);
    for (Object input :
        first instanceof Object[]
            ? Arrays.asList((Object[]) first)
            : Arrays.asList(receiver, first)) {
      if (input instanceof CompletableFuture) {
        inputs.add(stageOf((CompletableFuture<?>) input));
      }
    }
    return inputs;
  }

  /** Notes that the agent itself completes {@code standIn} when {@code source} completes. */
  void addStandIn(CompletableFuture<?> standIn, CompletableFuture<?> source) {
    List<FutureStage> inputs = Collections.singletonList(stageOf(source));
    add(standIn, new FutureStage(StageKind.AFTER_ALL_INPUTS, inputs, false));
  }

  @SuppressWarnings("CollectionUndefinedEquality") // A future is equal only to itself.
  synchronized FutureStage stageOf(CompletableFuture<?> future) {
    FutureStage stage = stages.get(future);
    if (stage == null) {
      stage = new FutureStage(StageKind.UNSEEN, Collections.emptyList(), false);
      add(future, stage);
    }
    return stage;
  }

  synchronized void add(CompletableFuture<?> future, FutureStage stage) {
    stage.setFuture(future);
    stages.put(future, stage);
  }
}
