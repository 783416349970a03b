package dev.lockweave.async;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Work whose end the application signals by calling a method of a handle, such as a {@code
 * DeferredResult} or an {@code AsyncContext}. A time-out of the request does not end the work. It
 * ends with the signal, or when the handle is garbage collected and nobody can give one any more.
 * Once the request is over, a {@link DroppedHandleCheck} sees to it that this is found out soon.
 */
final class SignalledWork implements AsyncWork {
  private static final ConcurrentMap<HandleKey, SignalledWork> BY_HANDLE =
      new ConcurrentHashMap<>();
  private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

  private final HandleKey handle;
  private volatile boolean timedOut;
  private volatile Predicate<Object> showsEnd = handle -> false;
  private volatile Predicate<Object> showsRequestOver = handle -> false;
  private volatile String ownerName = "";

  // Guarded by handle.
  private @Nullable DroppedHandleCheck dropCheck;

  // Guarded by this.
  private final List<CompletionListener> listeners = new ArrayList<>(1);
  private boolean done;
  private boolean failed;

  private SignalledWork(HandleKey handle) {
    this.handle = handle;
  }

  static SignalledWork of(Object handle) {
    return BY_HANDLE.computeIfAbsent(newKey(handle), SignalledWork::new);
  }

  /** For a handle that a container uses again, whatever was signalled through it before. */
  static SignalledWork restart(Object handle) {
    SignalledWork work = new SignalledWork(newKey(handle));
    BY_HANDLE.put(work.handle, work);
    return work;
  }

  /** Null unless a locked call has to do with this handle. */
  static @Nullable SignalledWork find(Object handle) {
    return BY_HANDLE.isEmpty() ? null : BY_HANDLE.get(new HandleKey(handle, null));
  }

  private static HandleKey newKey(Object handle) {
    for (Reference<?> key = COLLECTED.poll(); key != null; key = COLLECTED.poll()) {
      BY_HANDLE.remove(key);
    }
    return new HandleKey(handle, COLLECTED);
  }

  /** Also polls the handle, for a signal that came before it was known or after a detach. */
  SignalledWork alsoEndsWhen(Predicate<Object> handleShowsEnd) {
    showsEnd = handleShowsEnd;
    return this;
  }

  /** {@code owner} is the class of the locked method. */
  SignalledWork startedBy(Class<?> owner) {
    ownerName = owner.getName();
    return this;
  }

  /** Polls the handle for the end of its request. */
  SignalledWork requestIsOverWhen(Predicate<Object> handleShowsIt) {
    showsRequestOver = handleShowsIt;
    return this;
  }

  /** No request keeps the handle alive, so only the work itself still can. */
  void markRequestOver() {
    requestIsOverWhen(handle -> true);
  }

  /** The container has given the request up. The work may go on, whatever the handle now shows. */
  void markTimedOut() {
    timedOut = true;
  }

  boolean hasTimedOut() {
    return timedOut;
  }

  /** Blocks until the locks are released, and returns the exception for a lost one, if any. */
  @Nullable RuntimeException signalEnd(boolean withFailure) {
    RuntimeException loss = null;
    for (CompletionListener listener : end(withFailure)) {
      listener.awaitStore(listener.workEnded(withFailure));
      loss = loss != null || withFailure ? loss : listener.lossException();
    }
    return loss;
  }

  private synchronized List<CompletionListener> end(boolean withFailure) {
    failed = done ? failed : withFailure;
    done = true;
    List<CompletionListener> waiting = new ArrayList<>(listeners);
    listeners.clear();
    return waiting;
  }

  @Override
  public synchronized boolean isDone() {
    return done;
  }

  @Override
  public synchronized boolean hasFailed() {
    return failed;
  }

  @Override
  public @Nullable Object follow(
      CompletionListener listener, @Nullable Object result, Class<?> declaredType) {
    synchronized (this) {
      listeners.add(listener);
    }
    Poller.until(this::endIfOver);
    return result;
  }

  private boolean endIfOver() {
    boolean dropped = !handleShows(live -> true);
    // The time-out is read last, since it is marked before the container changes the handle.
    if (isDone() || dropped || (handleShows(showsEnd) && !timedOut)) {
      end(dropped).forEach(listener -> listener.workEnded(hasFailed()));
      return true;
    }
    if (handleShows(showsRequestOver)) {
      checkForDrop();
    }
    return false;
  }

  /** No caller has the handle in a variable, where a collection that it asks for would find it. */
  private boolean handleShows(Predicate<Object> test) {
    Object live = handle.get();
    return live != null && test.test(live);
  }

  /** Nested calls poll the same work, so this takes turns. It holds no lock that a signal needs. */
  private void checkForDrop() {
    synchronized (handle) {
      if (dropCheck == null) {
        dropCheck = new DroppedHandleCheck(ownerName);
      }
      dropCheck.runIfDue();
    }
  }

  /** Compares by identity, since the application may have given the handle its own equals. */
  private static final class HandleKey extends WeakReference<Object> {
    private final int hash;

    HandleKey(Object handle, @Nullable ReferenceQueue<Object> queue) {
      super(handle, queue);
      hash = System.identityHashCode(handle);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      Object handle = get();
      return this == other
          || (handle != null && other instanceof HandleKey && handle == ((HandleKey) other).get());
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
