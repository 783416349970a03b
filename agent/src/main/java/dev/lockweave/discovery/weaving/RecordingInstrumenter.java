package dev.lockweave.discovery.weaving;

import dev.lockweave.discovery.trace.TraceCollector;
import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.Log;
import dev.lockweave.instrument.LoadedClasses;
import dev.lockweave.instrument.match.ClassFileSource;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the JVM's classes woven for recording, from {@link #start} until {@link #close}. */
public final class RecordingInstrumenter implements AutoCloseable {
  private final Instrumentation instrumentation;
  private final ApplicationPackages application;
  private final TraceCollector collector;
  private final DatabaseCallGraph graph = new DatabaseCallGraph();
  private final RecordingTransformer transformer;

  public RecordingInstrumenter(
      Instrumentation instrumentation, ApplicationPackages application, TraceCollector collector) {
    this.instrumentation = instrumentation;
    this.application = application;
    this.collector = collector;
    this.transformer = new RecordingTransformer(application, graph, collector);
  }

  public void start() {
    instrumentation.addTransformer(transformer, true);
    List<Class<?>> loaded = LoadedClasses.weavable(instrumentation);
    loaded.forEach(type -> application.noteLocation(type.getName(), type.getProtectionDomain()));
    addWithCallees(loaded);
    addProxiedInterfaces();
    graph.propagate();
    loaded.removeIf(type -> !transformer.jdbcMethods.isJdbcClass(type) && !lacksAdvice(type));
    retransform(loaded);
  }

  /**
   * Classes that are not loaded yet are read too, so that their callers are ready for them. They
   * come last, since the graph may be full before that.
   */
  private void addWithCallees(List<Class<?>> loaded) {
    Map<String, ClassLoader> loaders = new LinkedHashMap<>();
    for (Class<?> type : loaded) {
      if (application.test(type.getName()) && type.getClassLoader() != null) {
        loaders.put(type.getName(), type.getClassLoader());
      }
    }
    Deque<String> pending = new ArrayDeque<>(loaders.keySet());
    while (!pending.isEmpty()) {
      String next = pending.pop();
      ClassLoader loader = Objects.requireNonNull(loaders.get(next));
      byte[] classFile = graph.wants(next) ? ClassFileSource.of(loader).read(next) : null;
      try {
        if (classFile != null) {
          ClassCalls type = new ClassCalls(classFile, application);
          graph.add(type);
          Stream.concat(type.supertypes.stream(), type.calledClasses().stream())
              .filter(name -> loaders.putIfAbsent(name, loader) == null)
              .forEach(pending::add);
        }
      } catch (IllegalArgumentException | IndexOutOfBoundsException encrypted) {
        Log.debug("discover cannot read " + next + ": " + encrypted);
      }
    }
  }

  /** Mappers and repositories are interfaces that a framework implements with a proxy. */
  private void addProxiedInterfaces() {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (Proxy.isProxyClass(type)) {
        for (Class<?> implemented : type.getInterfaces()) {
          if (!implemented.isAnnotation() && application.test(implemented.getName())) {
            graph.addDatabaseType(implemented.getName());
          }
        }
      }
    }
  }

  /** Weaves the methods that new classes and the latest stack sample show to lead to SQL. */
  public void update() {
    for (ClassCalls type; (type = transformer.newClasses.poll()) != null; ) {
      if (graph.wants(type.name)) {
        graph.add(type);
      }
    }
    for (StackTraceElement frame : collector.takeStackSample()) {
      String className = frame.getClassName();
      if (application.test(className) && !GeneratedProxies.isGenerated(className, null)) {
        graph.markLeadsToSql(className, frame.getMethodName());
      }
    }
    if (graph.propagate()) {
      List<Class<?>> loaded = LoadedClasses.weavable(instrumentation);
      loaded.removeIf(type -> !lacksAdvice(type));
      retransform(loaded);
    }
  }

  /** Whether the application has more classes or methods than are taken in. */
  public boolean hasReachedLimit() {
    return graph.isFull() || collector.hasReachedMethodLimit();
  }

  private boolean lacksAdvice(Class<?> type) {
    Set<String> wanted = graph.methodsToWatch(type.getName());
    return !wanted.isEmpty()
        && !collector.hasReachedMethodLimit()
        && !transformer.jdbcMethods.isJdbcClass(type)
        && !transformer
            .wovenClasses
            .getOrDefault(type.getName(), Collections.emptySet())
            .containsAll(wanted);
  }

  private void retransform(List<Class<?>> classes) {
    // Noted beforehand, so that a class which cannot be woven is not tried again and again.
    classes.forEach(
        type -> transformer.wovenClasses.put(type.getName(), graph.methodsToWatch(type.getName())));
    LoadedClasses.retransform(
        instrumentation,
        classes,
        (type, failure) -> Log.debug("discover cannot change " + type.getName() + ": " + failure));
  }

  /** Gives every class its own code back. What other agents wove, locking included, stays. */
  @Override
  public void close() {
    transformer.isRestoring = true;
    try {
      List<Class<?>> woven = LoadedClasses.weavable(instrumentation);
      woven.removeIf(type -> !transformer.wovenClasses.containsKey(type.getName()));
      retransform(woven);
    } finally {
      instrumentation.removeTransformer(transformer);
    }
  }
}
