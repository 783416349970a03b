package dev.lockweave.discovery.weaving;

import dev.lockweave.bytecode.ClassFiles;
import dev.lockweave.discovery.trace.MethodChecks;
import dev.lockweave.discovery.trace.TraceCollector;
import dev.lockweave.discovery.trace.WatchedMethod;
import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.host.Log;
import dev.lockweave.host.Supertypes;
import dev.lockweave.instrument.AdviceWeaver;
import dev.lockweave.instrument.LoadedClasses;
import dev.lockweave.instrument.ParameterNames;
import dev.lockweave.instrument.match.ClassCatalog;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Weaves {@link RecordingAdvice} into a class that is being loaded or retransformed. */
final class RecordingTransformer implements ClassFileTransformer {

  /** Aspects, interceptors and filters pass every call on, and are no place for a lock. */
  private static final Pattern PASSES_CALLS_ON =
      Pattern.compile(
          "/(ProceedingJoinPoint|MethodInvocation|InvocationContext|ActionInvocation|FilterChain"
              + "|reflect/Method|plugin/Invocation);");

  /** The names of the methods that were considered in each woven class; none for a JDBC class. */
  final Map<String, Set<String>> wovenClasses = new ConcurrentHashMap<>();

  /** The application's classes that were loaded since the graph was last brought up to date. */
  final Queue<ClassCalls> newClasses = new ConcurrentLinkedQueue<>();

  final JdbcMethods jdbcMethods = new JdbcMethods();

  /** Once this is set, a retransformed class gets its own code back. */
  volatile boolean isRestoring;

  private final Advice methodAdvice = Advice.to(RecordingAdvice.OnApplicationMethod.class);
  private final ApplicationPackages application;
  private final DatabaseCallGraph graph;
  private final TraceCollector collector;

  RecordingTransformer(
      ApplicationPackages application, DatabaseCallGraph graph, TraceCollector collector) {
    this.application = application;
    this.graph = graph;
    this.collector = collector;
    // Loads what the first test needs, which could not be loaded from inside that test.
    LoadedClasses.isJdkOrAgentClass(null, "");
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    String name = internalName == null ? null : internalName.replace('/', '.');
    if (name == null
        || LoadedClasses.isJdkOrAgentClass(loader, name)
        || LoadedClasses.isDefiningAgentClass()
        || (isRestoring && loaded == null)) {
      return null;
    }
    byte[] original =
        loaded == null || loader == null
            ? classFile
            : ParameterNames.restore(classFile, ClassFileSource.of(loader));
    byte[] woven = null;
    try {
      woven = isRestoring ? null : weave(loader, name, loaded, domain, original);
    } catch (RuntimeException tooLargeOrUnreadable) {
      Log.debug("discover cannot watch " + name + ": " + tooLargeOrUnreadable);
    }
    // A loaded class that stays as it is must still get its parameters' names back.
    return woven != null || loaded == null ? woven : original;
  }

  /** Returns null if nothing in the class is watched. */
  private byte @Nullable [] weave(
      @Nullable ClassLoader loader,
      String name,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (GeneratedProxies.isGenerated(name, ClassFiles.reader(original).getSuperName())) {
      return null;
    }
    application.noteLocation(name, domain);
    List<MethodDeclaration> methods = ClassDeclaration.read(original).methods;
    Map<String, Advice> advice =
        jdbcMethods.adviceFor(methods, () -> supertypes(loaded, original, loader));
    Set<String> watched = Collections.emptySet();
    if (advice.isEmpty() && application.test(name)) {
      ClassCalls calls = new ClassCalls(original, application);
      watched = graph.methodsToWatch(calls);
      if (graph.wants(name)) {
        newClasses.add(calls);
      }
      advice = watch(methods, watched, original);
    }
    if (advice.isEmpty()) {
      return null;
    }
    wovenClasses.put(name, watched);
    return AdviceWeaver.weave(original, advice);
  }

  private static Set<String> supertypes(
      @Nullable Class<?> loaded, byte[] classFile, @Nullable ClassLoader loader) {
    return loaded != null
        ? Supertypes.of(loaded).stream().map(Class::getName).collect(Collectors.toSet())
        : ClassCatalog.supertypesOf(
            classFile, ClassFileSource.of(loader == null ? JdkClasses.PLATFORM_LOADER : loader));
  }

  private Map<String, Advice> watch(
      List<MethodDeclaration> methods, Set<String> names, byte[] classFile) {
    Map<String, Advice> advice = new HashMap<>();
    if (names.isEmpty()) {
      return advice;
    }
    Function<String, MethodChecks> checks = MethodChecksReader.read(classFile, application);
    for (MethodDeclaration method : methods) {
      if (names.contains(method.name) && isWorthWatching(method)) {
        boolean canHaveRule = method.isWritten() && !DatabaseCallGraph.isAnonymous(method.owner);
        String pattern = pattern(method, methods);
        if (collector.watch(
            new WatchedMethod(method, pattern, canHaveRule, checks.apply(method.name)))) {
          advice.put(method.id, methodAdvice);
        }
      }
    }
    return advice;
  }

  private static boolean isWorthWatching(MethodDeclaration method) {
    return !method.isAbstract()
        && !Modifier.isNative(method.access)
        && (method.isWritten() || method.name.startsWith("lambda$"))
        && !method.name.contains("_aroundBody")
        && !PASSES_CALLS_ON.matcher(method.descriptor).find();
  }

  private static String pattern(MethodDeclaration method, List<MethodDeclaration> siblings) {
    long overloads =
        siblings.stream()
            .filter(other -> other.isWritten() && other.name.equals(method.name))
            .count();
    return overloads > 1 ? method.toString() : method.owner + "#" + method.name;
  }
}
