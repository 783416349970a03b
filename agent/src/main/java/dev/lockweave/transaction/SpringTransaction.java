package dev.lockweave.transaction;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A Spring transaction, thread-bound or reactive. Their synchronization managers have the same
 * methods: static ones in the first, and instance methods over a subscriber's context in the other.
 */
final class SpringTransaction implements Transaction {
  private static final String MANAGER = "TransactionSynchronizationManager";
  static final String THREAD_BOUND_MANAGER = "org.springframework.transaction.support." + MANAGER;
  static final String REACTIVE_CONTEXT =
      "org.springframework.transaction.reactive.TransactionContext";

  private static final int COMMITTED = 0;
  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  // The keys of the resources that the agent binds to a transaction.
  private static final Object LISTENER_KEY = new Object();
  private static final Object COMPLETED_KEY = new Object();

  private static final ClassValue<SynchronizationApi> REACTIVE_API =
      new ClassValue<SynchronizationApi>() {
        @Override
        protected SynchronizationApi computeValue(Class<?> context) {
          Class<?> type =
              ReflectiveCalls.type("org.springframework.transaction.reactive." + MANAGER, context);
          return new SynchronizationApi(type, ReactorPublishers.monoSeenBy(type));
        }
      };

  private final SynchronizationApi api;

  /** Null for the thread-bound manager, whose methods are static. */
  private final @Nullable Object manager;

  private SpringTransaction(SynchronizationApi api, @Nullable Object manager) {
    this.api = api;
    this.manager = manager;
  }

  static TransactionSource source(Class<?> threadBoundManager) {
    return new SpringTransaction(new SynchronizationApi(threadBoundManager, null), null)::ifOpen;
  }

  static @Nullable Transaction ofReactiveContext(Object context) {
    SynchronizationApi api = REACTIVE_API.get(context.getClass());
    return new SpringTransaction(api, ReflectiveCalls.create(api.type, context)).ifOpen();
  }

  /**
   * Checks a transaction that began inside a locked body. The end of Spring's before-commit
   * callbacks is the last moment at which an exception still makes it roll back.
   */
  static @Nullable InterceptedCall aroundBeforeCommit(@Nullable Object readOnly) {
    ThreadState thread = ThreadState.current();
    if (!thread.mayBeInLockedCall() || Objects.equals(readOnly, true)) {
      return null;
    }
    return (result, thrown) -> {
      if (thrown == null && TransactionSources.currentOfSpring() != null) {
        thread.checkCommit(null);
      }
      return result;
    };
  }

  /**
   * Up to version 4.3.6, a transaction still looks open during its after-completion callbacks, but
   * never calls a synchronization that is registered then. So it is marked as completed meanwhile.
   */
  static @Nullable InterceptedCall aroundAfterCompletion(@Nullable Object callbacks) {
    boolean hasCallbacks = callbacks != null && !((Collection<?>) callbacks).isEmpty();
    SpringTransaction completed = hasCallbacks ? TransactionSources.currentOfSpring() : null;
    if (completed == null) {
      return null;
    }
    BoundResource mark = completed.new BoundResource(COMPLETED_KEY);
    completed.register(0, mark::followSuspension);
    mark.bind();
    return (result, thrown) -> {
      mark.discard();
      return result;
    };
  }

  static InterceptedCall aroundSuspend() {
    return (saved, thrown) -> {
      List<Object> suspended = ThreadState.current().suspendedTransactions;
      // A subclass of a manager may pass on what its superclass has saved.
      if (saved != null && !suspended.contains(saved)) {
        suspended.add(saved);
      }
      return saved;
    };
  }

  static @Nullable InterceptedCall beforeResume(@Nullable Object saved) {
    ThreadState.current().suspendedTransactions.remove(saved);
    return null;
  }

  private @Nullable Transaction ifOpen() {
    boolean open =
        (Boolean) ReflectiveCalls.get(api.isActualTransactionActive, manager)
            && (Boolean) ReflectiveCalls.get(api.isSynchronizationActive, manager)
            && resource(COMPLETED_KEY) == null;
    return open ? this : null;
  }

  @Override
  public @Nullable TransactionListener listener() {
    BoundListener bound = (BoundListener) resource(LISTENER_KEY);
    return bound == null || bound.discarded ? null : bound.listener;
  }

  @Override
  public boolean addListener(TransactionListener listener) {
    BoundListener bound = new BoundListener(listener);
    // The check comes after the application's callbacks, which may write. The release comes before
    // them, because one that runs after the commit may need the same lock.
    register(Integer.MAX_VALUE, bound::checkCommit);
    register(Integer.MIN_VALUE, bound::followCompletion);
    bound.bind();
    return true;
  }

  @Override
  public String origin() {
    return "a Spring transaction";
  }

  @Override
  public Optional<String> beginningMethod() {
    String name = (String) ReflectiveCalls.call(api.getCurrentTransactionName, manager);
    if (name == null) {
      return api.mono == null
          ? CallStack.capture().callerOfTransactionTemplate()
          : Optional.of(LockedBody.UNKNOWN_CALLER);
    }
    int dot = name.lastIndexOf('.');
    return Optional.of(dot < 0 ? name : name.substring(0, dot) + '#' + name.substring(dot + 1));
  }

  private @Nullable Object resource(Object key) {
    return ReflectiveCalls.call(api.getResource, manager, key);
  }

  private void register(int order, ReflectiveCalls.Callback callback) {
    ReflectiveCalls.Callback synchronization =
        (method, args) -> {
          if (method.equals("getOrder")) {
            return order;
          }
          Object result = callback.answer(method, args);
          return result != null || api.mono == null ? result : api.mono.justOrEmpty(null);
        };
    ReflectiveCalls.call(
        api.registerSynchronization,
        manager,
        ReflectiveCalls.implement(synchronization, api.synchronizationType, api.orderedType));
  }

  /** A resource of the transaction, which is unbound while the transaction is suspended. */
  private class BoundResource {
    private final Object key;
    volatile boolean discarded;

    BoundResource(Object key) {
      this.key = key;
    }

    @Nullable Object followSuspension(String method, Object[] args) {
      if (method.equals("suspend")) {
        unbind();
      } else if (method.equals("resume") && !discarded) {
        bind();
      }
      return null;
    }

    void bind() {
      // A transaction that a JTA manager ended on another thread has left its resource bound.
      ReflectiveCalls.call(api.unbindResourceIfPossible, manager, key);
      ReflectiveCalls.call(api.bindResource, manager, key, this);
    }

    void discard() {
      discarded = true;
      unbind();
    }

    private void unbind() {
      if (equals(resource(key))) {
        ReflectiveCalls.call(api.unbindResourceIfPossible, manager, key);
      }
    }
  }

  private final class BoundListener extends BoundResource {
    final TransactionListener listener;

    BoundListener(TransactionListener listener) {
      super(LISTENER_KEY);
      this.listener = listener;
    }

    @Nullable Object checkCommit(String method, Object[] args) {
      return method.equals("beforeCommit")
          ? runAfter(listener.confirmLocks(), listener::throwIfCommitRefused)
          : null;
    }

    @Nullable Object followCompletion(String method, Object[] args) {
      switch (method) {
        case "afterCommit":
          return end(true);
        case "afterCompletion":
          return end(args[0].equals(COMMITTED));
        default:
          return followSuspension(method, args);
      }
    }

    private @Nullable Object end(boolean committed) {
      CompletableFuture<?> released = discarded ? DONE : listener.ended(committed);
      discard();
      return runAfter(released, () -> {});
    }

    /** Blocks in a thread-bound transaction, and returns a {@code Mono} in a reactive one. */
    private @Nullable Object runAfter(CompletableFuture<?> reply, Runnable next) {
      if (api.mono != null) {
        return api.mono.mono(CallbackExecutor.after(reply).thenRun(next));
      }
      listener.await(reply);
      next.run();
      return null;
    }
  }

  private static final class SynchronizationApi {
    final Class<?> type;
    final @Nullable ReactorPublishers mono;
    final Class<?> synchronizationType;
    final Class<?> orderedType;
    final Method isSynchronizationActive;
    final Method isActualTransactionActive;
    final Method getCurrentTransactionName;
    final Method registerSynchronization;
    final Method getResource;
    final Method bindResource;
    final Method unbindResourceIfPossible;

    SynchronizationApi(Class<?> type, @Nullable ReactorPublishers mono) {
      this.type = type;
      this.mono = mono;
      synchronizationType = ReflectiveCalls.type(type.getName().replace("Manager", ""), type);
      orderedType = ReflectiveCalls.type("org.springframework.core.Ordered", type);
      isSynchronizationActive = ReflectiveCalls.method(type, "isSynchronizationActive");
      isActualTransactionActive = ReflectiveCalls.method(type, "isActualTransactionActive");
      getCurrentTransactionName = ReflectiveCalls.method(type, "getCurrentTransactionName");
      registerSynchronization =
          ReflectiveCalls.method(type, "registerSynchronization", synchronizationType);
      getResource = ReflectiveCalls.method(type, "getResource", Object.class);
      bindResource = ReflectiveCalls.method(type, "bindResource", Object.class, Object.class);
      unbindResourceIfPossible =
          ReflectiveCalls.method(type, "unbindResourceIfPossible", Object.class);
    }
  }
}
