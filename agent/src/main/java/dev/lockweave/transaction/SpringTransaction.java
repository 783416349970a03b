package dev.lockweave.transaction;

import dev.lockweave.async.CallbackExecutor;
import dev.lockweave.async.ReactorPublishers;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A transaction of Spring's. Its thread-bound and reactive synchronization managers have the same
 * methods, the one as statics and the other on an object that wraps the subscriber's context.
 */
final class SpringTransaction implements Transaction {
  private static final String MANAGER = "TransactionSynchronizationManager";
  static final String THREAD_BOUND = "org.springframework.transaction.support." + MANAGER;
  static final String REACTIVE_CONTEXT =
      "org.springframework.transaction.reactive.TransactionContext";

  private static final int COMMITTED = 0;
  private static final Object KEY = new Object();
  private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(null);

  private static final ClassValue<Methods> REACTIVE =
      new ClassValue<Methods>() {
        @Override
        protected Methods computeValue(Class<?> context) {
          Class<?> type =
              ReflectiveCalls.type("org.springframework.transaction.reactive." + MANAGER, context);
          return new Methods(type, ReactorPublishers.monoSeenBy(type));
        }
      };

  private final Methods api;
  private final @Nullable Object manager;

  private SpringTransaction(Methods api, @Nullable Object manager) {
    this.api = api;
    this.manager = manager;
  }

  static OpenTransactions.Manager manager(Class<?> threadBound) {
    return new SpringTransaction(new Methods(threadBound, null), null)::ifOpen;
  }

  static @Nullable Transaction in(Object reactiveContext) {
    Methods api = REACTIVE.get(reactiveContext.getClass());
    return new SpringTransaction(api, ReflectiveCalls.create(api.type, reactiveContext)).ifOpen();
  }

  private @Nullable Transaction ifOpen() {
    return (Boolean) ReflectiveCalls.get(api.isActual, manager)
            && (Boolean) ReflectiveCalls.get(api.isActive, manager)
        ? this
        : null;
  }

  @Override
  public @Nullable TransactionListener participant() {
    Membership member = (Membership) ReflectiveCalls.call(api.getResource, manager, KEY);
    return member == null || member.ended ? null : member.participant;
  }

  @Override
  public boolean join(TransactionListener participant) {
    Membership member = new Membership(participant);
    // The veto comes after the application's callbacks, which may write. The end comes before
    // them, because one that runs after the commit may need the same lock.
    register(Integer.MAX_VALUE, member::vote);
    register(Integer.MIN_VALUE, member::follow);
    member.bind();
    return true;
  }

  private void register(int order, ReflectiveCalls.Callback step) {
    ReflectiveCalls.Callback callbacks =
        (method, args) -> {
          if (method.equals("getOrder")) {
            return order;
          }
          Object result = step.answer(method, args);
          return result != null || api.mono == null ? result : api.mono.justOrEmpty(null);
        };
    ReflectiveCalls.call(
        api.register,
        manager,
        ReflectiveCalls.implement(callbacks, api.synchronization, api.ordered));
  }

  @Override
  public Optional<String> opener() {
    String name = (String) ReflectiveCalls.call(api.name, manager);
    if (name != null) {
      return Optional.of(name.replaceFirst("\\.(\\w+)$", "#$1"));
    }
    boolean belowTemplate = false;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().startsWith("org.springframework.")) {
        belowTemplate |= frame.getClassName().endsWith(".TransactionTemplate");
      } else if (belowTemplate) {
        return Optional.of(frame.getClassName() + '#' + frame.getMethodName());
      }
    }
    return Optional.empty();
  }

  /** A participant, kept as a resource of the transaction except while that is suspended. */
  private final class Membership {
    final TransactionListener participant;
    volatile boolean ended;

    Membership(TransactionListener participant) {
      this.participant = participant;
    }

    @Nullable Object vote(String method, Object[] args) {
      return method.equals("beforeCommit") ? after(participant.prepare(), participant::veto) : null;
    }

    @Nullable Object follow(String method, Object[] args) {
      switch (method) {
        case "suspend":
          unbind();
          return null;
        case "resume":
          bind();
          return null;
        case "afterCommit":
          return end(true);
        case "afterCompletion":
          return end(args[0].equals(COMMITTED));
        default:
          return null;
      }
    }

    private @Nullable Object end(boolean committed) {
      CompletableFuture<?> step = ended ? DONE : participant.ended(committed);
      ended = true;
      unbind();
      return after(step, () -> {});
    }

    private @Nullable Object after(CompletableFuture<?> step, Runnable next) {
      if (api.mono != null) {
        return api.mono.mono(CallbackExecutor.after(step).thenRun(next));
      }
      participant.await(step);
      next.run();
      return null;
    }

    void bind() {
      // A transaction that a JTA manager ended on another thread has left its member behind.
      ReflectiveCalls.call(api.unbind, manager, KEY);
      ReflectiveCalls.call(api.bind, manager, KEY, this);
    }

    private void unbind() {
      if (equals(ReflectiveCalls.call(api.getResource, manager, KEY))) {
        ReflectiveCalls.call(api.unbind, manager, KEY);
      }
    }
  }

  private static final class Methods {
    final Class<?> type;
    final @Nullable ReactorPublishers mono;
    final Class<?> synchronization;
    final Class<?> ordered;
    final Method isActive;
    final Method isActual;
    final Method name;
    final Method register;
    final Method getResource;
    final Method bind;
    final Method unbind;

    Methods(Class<?> type, @Nullable ReactorPublishers mono) {
      this.type = type;
      this.mono = mono;
      synchronization = ReflectiveCalls.type(type.getName().replace("Manager", ""), type);
      ordered = ReflectiveCalls.type("org.springframework.core.Ordered", type);
      isActive = ReflectiveCalls.method(type, "isSynchronizationActive");
      isActual = ReflectiveCalls.method(type, "isActualTransactionActive");
      name = ReflectiveCalls.method(type, "getCurrentTransactionName");
      register = ReflectiveCalls.method(type, "registerSynchronization", synchronization);
      getResource = ReflectiveCalls.method(type, "getResource", Object.class);
      bind = ReflectiveCalls.method(type, "bindResource", Object.class, Object.class);
      unbind = ReflectiveCalls.method(type, "unbindResourceIfPossible", Object.class);
    }
  }
}
