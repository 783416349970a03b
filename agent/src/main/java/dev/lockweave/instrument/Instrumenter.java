package dev.lockweave.instrument;

import dev.lockweave.async.StageRecorder;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.DaemonThreads;
import dev.lockweave.host.Log;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.MatchCriteria;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.transaction.OpenTransactions;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the JVM's classes woven for the rules in force, from a start or an attach to a detach. */
public final class Instrumenter {
  private static final long REPORT_UNMATCHED_AFTER_SECONDS = 60;

  private final Instrumentation instrumentation;
  private final ScheduledExecutorService timer;
  private final LoaderRegistry loaders = new LoaderRegistry();
  private final LogOnce log = new LogOnce();
  private final CallRouter router;
  private final JdkClassWeaver forkJoinWeaver;
  private final JdkClassWeaver futureWeaver;
  private final PendingDefinitions pending = new PendingDefinitions();
  private final LockTransformer transformer;
  private final HiddenClassWeaver hiddenClasses;
  private @Nullable Future<?> unmatchedReport;

  /** Weaves nothing of the application until {@link #apply}. Tasks on {@code timer} may block. */
  public Instrumenter(Instrumentation instrumentation, ScheduledExecutorService timer) {
    this.instrumentation = instrumentation;
    this.timer = timer;
    forkJoinWeaver = new JdkClassWeaver(instrumentation, ForkJoinPool.class);
    futureWeaver = new JdkClassWeaver(instrumentation, CompletableFuture.class);
    StageRecorder.weaveWith(futureWeaver::ensureWoven);
    router = new CallRouter(forkJoinWeaver);
    BridgeInstaller.defineInJavaLang(instrumentation, "java.lang.LockweaveBridge");
    InheritedMethodWeaver inheritedMethods =
        new InheritedMethodWeaver(instrumentation, loaders, pending, log);
    transformer = new LockTransformer(loaders, inheritedMethods, pending, log);
    hiddenClasses = new HiddenClassWeaver(loaders, transformer, log);
    BridgeHandler.install(
        router,
        new ClassDefinitionGuard(transformer, pending, inheritedMethods),
        new FirstInstanceGuard(transformer, inheritedMethods),
        hiddenClasses);
    instrumentation.addTransformer(transformer, true);
    LoadedClasses.retransform(
        instrumentation,
        classDefiners(),
        (type, failure) -> Log.warn("The agent cannot check that it sees each class: " + failure));
    LoadedClasses.weavable(instrumentation)
        .forEach(type -> OpenTransactions.classLoaded(type.getName(), type.getClassLoader()));
  }

  /** The classes of the JDK through which the application's classes are defined. */
  private static List<Class<?>> classDefiners() {
    List<Class<?>> definers = new ArrayList<>(HiddenClassAdvice.DEFINERS);
    definers.add(ClassLoader.class);
    return definers;
  }

  /** Loads Byte Buddy on another thread, which takes about as long as reading the rules. */
  public static void warmUp() {
    DaemonThreads.runStartUpStep(
        DaemonThreads.ignoringErrors(
            () -> {
              ClassFileSource files = ClassFileSource.of(Instrumenter.class.getClassLoader());
              byte[] sample = Objects.requireNonNull(files.read(InterceptorChain.class.getName()));
              ClassLoaderAdvice.weave(sample);
              AdviceWeaver.weave(
                  sample,
                  ClassDeclaration.read(sample).methods.stream()
                      .map(method -> method.id)
                      .collect(Collectors.toSet()));
            }));
  }

  /**
   * Puts rules in force. Classes are first woven for both the old rules and the new, and calls then
   * switch in one step, so a rule that both have never lapses.
   *
   * @throws WeavingException if a selected method cannot be locked; the old rules then stay
   */
  public void apply(Settings settings, LockedMethodFactory factory) {
    apply(settings, factory, Collections.emptyList());
  }

  /** Also weaves hooks that only this caller needs, until the next call. */
  public synchronized void apply(
      Settings settings, LockedMethodFactory factory, List<MethodHook> extraHooks) {
    WeavingPlan current = router.plan();
    WeavingPlan next = new WeavingPlan(settings, factory, extraHooks, loaders, log);
    transformer.prepare(current, next);
    LoadedClassScan scan;
    try {
      BootPathClasses.loadSelected(loaders.of(JdkClasses.PLATFORM_LOADER), next.criteria());
      do {
        pending.awaitAdmittedClasses(instrumentation);
        scan = weaveLoadedClasses(next);
      } while (!next.tryAccept());
    } catch (RuntimeException | Error refused) {
      switchTo(current);
      throw refused;
    }
    switchTo(next);
    if (current != null) {
      current.chains().clear();
    }
    scan.unweaveSurplus();
    if (unmatchedReport != null) {
      unmatchedReport.cancel(false);
    }
    unmatchedReport =
        timer.schedule(
            () -> {
              weaveUnseenClasses();
              reportUnmatched();
            },
            REPORT_UNMATCHED_AFTER_SECONDS,
            TimeUnit.SECONDS);
  }

  private LoadedClassScan weaveLoadedClasses(WeavingPlan plan) {
    plan.refuse(hiddenClassErrors(plan));
    LoadedClassScan scan = new LoadedClassScan(instrumentation, loaders, plan, log);
    for (String jdkClass : plan.criteria().namedInJdk()) {
      ClassMatch match =
          loaders.of(JdkClasses.PLATFORM_LOADER).matcher(plan.criteria()).match(jdkClass);
      plan.report().add(match);
      plan.refuse(match.weavingErrors());
    }
    plan.refuse(scan.errors());
    plan.throwIfRefused();
    scan.weaveMissing();
    plan.refuse(scan.errors());
    ProxyClasses.weaveLoaded(instrumentation, loaders, plan);
    return scan;
  }

  private Set<String> hiddenClassErrors(WeavingPlan plan) {
    return new HiddenClassScan(instrumentation, loaders, hiddenClasses, plan, log).errors();
  }

  private void switchTo(@Nullable WeavingPlan plan) {
    transformer.settleOn(plan);
    router.setPlan(plan);
    if (plan != null) {
      loaders.all().forEach(loader -> loader.dropMatchersExcept(plan.criteria()));
    }
  }

  /**
   * A last check, for the classes that no guard sees: those that another agent adds to the boot
   * path, Java 8's anonymous classes, and all on a JVM that does not call {@code
   * ClassLoader.addClass}.
   */
  private synchronized void weaveUnseenClasses() {
    WeavingPlan plan = router.plan();
    if (plan == null) {
      return;
    }
    hiddenClassErrors(plan).forEach(log::error);
    LoadedClassScan scan = new LoadedClassScan(instrumentation, loaders, plan, log);
    for (Class<?> type : scan.unlockedClasses()) {
      log.error(
          type.getName()
              + " was loaded where the agent could not see it, and has run without its locks until now.");
    }
    scan.weaveMissing();
    scan.errors()
        .forEach(error -> log.error(error + " The class is loaded, and runs without that lock."));
  }

  /** Logs, once each, the rules that lock nothing. */
  public void reportUnmatched() {
    WeavingPlan plan = router.plan();
    if (plan != null) {
      plan.report()
          .logUnmatched(() -> new LoadedClassNames(LoadedClasses.weavable(instrumentation)));
    }
  }

  /** Each rule's methods and their arguments' names: the file's rules, then annotations. */
  public Map<Rule, SortedMap<String, List<String>>> matched() {
    WeavingPlan plan = router.plan();
    return plan == null ? Collections.emptyMap() : plan.report().matched();
  }

  /**
   * What {@link #matched} would give under other settings. Nothing is woven or logged.
   *
   * @param alsoClasses classes to include even if they are not loaded, spelt as in a rule
   */
  public Map<Rule, SortedMap<String, List<String>>> wouldMatch(
      Settings settings, Set<String> alsoClasses) {
    MatchCriteria criteria = new MatchCriteria(settings, Collections.emptyList());
    Map<LoaderState, MethodMatcher> matchers = new HashMap<>();
    MethodsByRule methods = new MethodsByRule(settings.rules);
    for (Class<?> type : LoadedClasses.weavable(instrumentation)) {
      MethodMatcher matcher =
          matchers.computeIfAbsent(loaders.of(type), loader -> loader.newMatcher(criteria));
      methods.addAll(matcher.match(type.getName()));
    }
    for (String spelling : alsoClasses) {
      // Any dot may stand for the dollar sign of a nested class.
      StringBuilder name = new StringBuilder(spelling);
      for (int dot = name.length(); dot >= 0; dot = name.lastIndexOf(".")) {
        if (dot < name.length()) {
          name.setCharAt(dot, '$');
        }
        matchers.values().forEach(matcher -> methods.addAll(matcher.match(name.toString())));
      }
    }
    return methods.toMap();
  }

  /**
   * Lets new calls run without locks. The hooks go on until {@link #unweave}, because a lock that
   * is still held may be waiting for a commit that only a hook can see.
   */
  public synchronized void stopLocking() {
    router.setDraining(router.plan());
    EarlierInstanceCheck.rememberWrappedReferences(instrumentation, loaders);
    switchTo(null);
    forkJoinWeaver.uninstall();
  }

  /** Gives the classes their own code back, once no lock is held. */
  public synchronized void unweave() {
    WeavingPlan plan = router.draining();
    router.setDraining(null);
    futureWeaver.uninstall();
    List<Class<?>> woven = LoadedClasses.weavable(instrumentation);
    woven.addAll(ProxyClasses.loaded(instrumentation));
    woven.removeIf(type -> loaders.of(type).wovenMethods(type.getName()).isEmpty());
    // Without a plan the transformer weaves nothing, but it still keeps the parameter names.
    LoadedClasses.retransform(instrumentation, woven, LoadedClassScan::logNotRestored);
    instrumentation.removeTransformer(transformer);
    LoadedClasses.retransform(instrumentation, classDefiners(), LoadedClassScan::logNotRestored);
    if (plan != null) {
      plan.chains().clear();
    }
  }

  /** Whether no call is between a woven method's entry and its locks. */
  public boolean isIdle() {
    return router.isIdle();
  }
}
