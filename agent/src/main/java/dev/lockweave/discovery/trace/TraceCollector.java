package dev.lockweave.discovery.trace;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What the recorders of all threads share, and where their finished traces wait for analysis. */
public final class TraceCollector {
  private static final int MAX_METHODS = 10_000;
  private static final int MAX_THREADS = 2_000;
  private static final int MAX_DATA_SOURCES = 8;

  final ArgumentReader argumentReader;
  final AtomicInteger openTraces = new AtomicInteger();
  final LongAdder unknownStatements = new LongAdder();

  /** Not a ThreadLocal, whose values would stay on the application's threads afterwards. */
  private final Map<Thread, ThreadRecorder> recorders = new ConcurrentHashMap<>();

  private final Map<String, WatchedMethod> methods = new ConcurrentHashMap<>();
  private final Queue<SqlTrace> finished = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unitsOfAllTraces = new AtomicInteger();
  private final LongAdder statements = new LongAdder();
  private final LongAdder unwatchedStatements = new LongAdder();
  private final AtomicReference<@Nullable Throwable> stackSample = new AtomicReference<>();
  private final List<SeenDataSource> dataSources = new CopyOnWriteArrayList<>();

  public TraceCollector(Predicate<String> isApplicationClass) {
    argumentReader = new ArgumentReader(isApplicationClass);
  }

  /** Must be called before the method is woven. Returns false if too many are watched already. */
  public boolean watch(WatchedMethod method) {
    if (methods.size() < MAX_METHODS) {
      methods.putIfAbsent(method.declaration.id, method);
    }
    return methods.containsKey(method.declaration.id);
  }

  public boolean hasReachedMethodLimit() {
    return methods.size() >= MAX_METHODS;
  }

  @Nullable WatchedMethod method(String id) {
    return methods.get(id);
  }

  public int watchedMethods() {
    return methods.size();
  }

  @Nullable ThreadRecorder recorderOfThisThread() {
    Thread thread = Thread.currentThread();
    ThreadRecorder recorder = recorders.get(thread);
    if (recorder == null
        && recorders.size() < MAX_THREADS
        && !thread.getName().startsWith("lockweave-")) {
      recorder = new ThreadRecorder(this);
      recorders.put(thread, recorder);
    }
    return recorder;
  }

  @Nullable SqlTrace startTrace(WatchedMethod outermost) {
    if (!outermost.budget.isLeft()) {
      return null;
    }
    openTraces.incrementAndGet();
    return new SqlTrace(unitsOfAllTraces, outermost.budget);
  }

  void submit(SqlTrace trace) {
    openTraces.decrementAndGet();
    if (trace.statements().isEmpty()) {
      trace.releaseAll();
    } else {
      finished.add(trace);
    }
  }

  void statementRan(boolean inWatchedMethod) {
    statements.increment();
    if (!inWatchedMethod) {
      unwatchedStatements.increment();
    }
    if (stackSample.get() == null) {
      stackSample.set(new Throwable());
    }
  }

  void connectionUsed(DataSource source, Object connection) {
    for (SeenDataSource seen : dataSources) {
      if (seen.isOf(source)) {
        seen.noteConnection(connection);
        return;
      }
    }
    if (dataSources.size() < MAX_DATA_SOURCES) {
      dataSources.add(new SeenDataSource(source, connection));
    }
  }

  /** Hands over the traces that were finished before this call. */
  public void drainTo(Consumer<SqlTrace> analysis) {
    for (int left = finished.size(); left > 0; left--) {
      SqlTrace trace = finished.remove();
      try {
        analysis.accept(trace);
      } finally {
        trace.releaseAll();
      }
    }
    recorders.forEach(
        (thread, recorder) -> {
          if (!thread.isAlive()) {
            recorder.submitAwaitingCommit();
            recorders.remove(thread);
          }
        });
  }

  /** The stack of one statement since the last call, if any has run. */
  public List<StackTraceElement> takeStackSample() {
    Throwable sample = stackSample.getAndSet(null);
    return sample == null ? Collections.emptyList() : Arrays.asList(sample.getStackTrace());
  }

  public void onEverySecond() {
    methods.values().forEach(method -> method.budget.addOneSecond());
    recorders.values().forEach(ThreadRecorder::submitIfAbandoned);
  }

  public void stopAwaitingCommits() {
    recorders.values().forEach(ThreadRecorder::submitAwaitingCommit);
  }

  /** The data sources from which one more connection can be borrowed, and closed, without harm. */
  public List<DataSource> pooledDataSources() {
    return dataSources.stream()
        .filter(seen -> seen.hasSeveralConnections)
        .map(SeenDataSource::get)
        .filter(Objects::nonNull)
        .collect(Collectors.toList());
  }

  public long statements() {
    return statements.sum();
  }

  /** Those that ran outside every watched method. */
  public long unwatchedStatements() {
    return unwatchedStatements.sum();
  }

  /** Whether some statement ran whose SQL was not seen, or was too long to keep. */
  public boolean missedSql() {
    return unknownStatements.sum() > 0;
  }

  /** A data source that always gives the same connection would lend one that is in use. */
  @SuppressWarnings("ReferenceEquality")
  private static final class SeenDataSource extends WeakReference<DataSource> {
    private final WeakReference<Object> firstConnection;
    volatile boolean hasSeveralConnections;

    SeenDataSource(DataSource source, Object connection) {
      super(source);
      firstConnection = new WeakReference<>(connection);
    }

    boolean isOf(DataSource source) {
      return get() == source;
    }

    void noteConnection(Object connection) {
      if (!hasSeveralConnections && firstConnection.get() != connection) {
        hasSeveralConnections = true;
      }
    }
  }
}
