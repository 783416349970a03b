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
  /** Each costs some 3 KB, most of it metaspace for the second version of its class. */
  private static final int MAX_METHODS = 4_000;

  private static final int MAX_POOLS = 8;

  final ArgumentReader argumentReader;
  final RecorderTable recorders = new RecorderTable(thread -> new ThreadRecorder(thread, this));

  private final Map<String, WatchedMethod> methods = new ConcurrentHashMap<>();
  private final Queue<SqlTrace> finished = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unitsOfAllTraces = new AtomicInteger();
  private final LongAdder statements = new LongAdder();
  private final LongAdder unwatchedStatements = new LongAdder();
  private final AtomicReference<@Nullable Throwable> stackSample = new AtomicReference<>();
  private final List<WeakReference<DataSource>> pools = new CopyOnWriteArrayList<>();
  private volatile boolean missedSql;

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

  /** Returns null if the call is not to be sampled. */
  @Nullable SqlTrace startTrace(WatchedMethod outermost) {
    return SqlTrace.canBegin(unitsOfAllTraces, outermost.budget)
        ? new SqlTrace(unitsOfAllTraces, outermost.budget)
        : null;
  }

  void submit(SqlTrace trace) {
    if (trace.isEmpty()) {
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

  void sqlMissed() {
    if (!missedSql) {
      missedSql = true;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void poolUsed(DataSource pool) {
    for (int i = 0; i < pools.size(); i++) {
      if (pools.get(i).get() == pool) {
        return;
      }
    }
    if (pools.size() < MAX_POOLS) {
      pools.add(new WeakReference<>(pool));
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
    recorders.removeEndedThreads();
  }

  /** The stack of one statement since the last call, if any has run. */
  public List<StackTraceElement> takeStackSample() {
    Throwable sample = stackSample.getAndSet(null);
    return sample == null ? Collections.emptyList() : Arrays.asList(sample.getStackTrace());
  }

  public void onEverySecond() {
    methods.values().forEach(method -> method.budget.addOneSecond());
    recorders.forEach(recorder -> recorder.calls.submitIfAbandoned());
    argumentReader.forgetClasses();
  }

  /** For when the watching has ended. A worker's loop, for one, may never return. */
  public void submitUnfinishedTraces() {
    recorders.forEach(recorder -> recorder.calls.submitUnfinished());
  }

  /** The connection pools that the application has used. */
  public List<DataSource> pools() {
    return pools.stream()
        .map(WeakReference::get)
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
    return missedSql;
  }
}
