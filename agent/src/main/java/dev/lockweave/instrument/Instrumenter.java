package dev.lockweave.instrument;

import static java.util.stream.Collectors.toSet;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.JdkClasses;
import dev.lockweave.instrument.match.MethodDeclarations;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.Settings;
import dev.lockweave.transaction.OpenTransactions;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps the JVM's classes woven for the rules in force, from a start or an attach to a detach. */
public final class Instrumenter {
  private static final long UNMATCHED_AFTER_SECONDS = 60;
  private static final long SWEEP_AFTER_SECONDS = 1;

  private final Instrumentation instrumentation;
  private final ScheduledExecutorService timer;
  private final LoaderRegistry domains = new LoaderRegistry();
  private final LogOnce notices = new LogOnce();
  private final CallRouter entrance = new CallRouter();
  private final AtomicBoolean sweepDue = new AtomicBoolean();
  private final LockTransformer transformer;
  private @Nullable Future<?> report;

  /** Weaves nothing until {@link #apply}. Tasks on {@code timer} may block. */
  public Instrumenter(Instrumentation instrumentation, ScheduledExecutorService timer) {
    this.instrumentation = instrumentation;
    this.timer = timer;
    BridgeInstaller.define(instrumentation);
    BridgeHandler.leadTo(entrance);
    transformer =
        new LockTransformer(
            domains, new InheritedMethodWeaver(instrumentation, domains), notices, this::sweepSoon);
    instrumentation.addTransformer(transformer, true);
    LoaderRegistry.loaded(instrumentation)
        .forEach(type -> OpenTransactions.notice(type.getName(), type.getClassLoader()));
  }

  /** Loads Byte Buddy, which takes as long as reading the rules, while that is being done. */
  public static void warmUp() {
    Runnable rehearsal =
        () -> {
          byte[] sample =
              ClassFileSource.of(Instrumenter.class.getClassLoader())
                  .read(InterceptorChain.class.getName());
          AdviceWeaver.weave(
              Objects.requireNonNull(sample),
              MethodDeclarations.in(sample).stream().map(method -> method.id).collect(toSet()));
        };
    DaemonThreads.inTurn(rehearsal);
  }

  /**
   * Puts rules in force. Classes are first woven for the old rules and the new, and calls then
   * switch in one step, so a rule that both have never lapses.
   *
   * @throws Refused if a selected method cannot be woven; the rules in force then stay so
   */
  public void apply(Settings settings, LockedMethodFactory sites) {
    apply(settings, sites, Collections.emptyList());
  }

  /** Also weaves hooks that only this caller needs, until the next call. */
  public synchronized void apply(
      Settings settings,
      LockedMethodFactory sites,
      List<dev.lockweave.hook.MethodHook> extraHooks) {
    WeavingPlan current = entrance.plan;
    WeavingPlan next = new WeavingPlan(settings, sites, extraHooks, domains, notices);
    transformer.follow(current, next);
    LoadedClassScan sweep;
    try {
      sweep = prepare(next);
    } catch (RuntimeException | Error refused) {
      settleOn(current);
      throw refused;
    }
    settleOn(next);
    if (current != null) {
      current.chains.clear();
    }
    sweep.unweave(sweep.surplus);
    // A class that was being defined just now has met neither the new plan nor the sweep.
    sweepSoon();
    if (report != null) {
      report.cancel(false);
    }
    report = timer.schedule(this::reportUnmatched, UNMATCHED_AFTER_SECONDS, TimeUnit.SECONDS);
  }

  private LoadedClassScan prepare(WeavingPlan next) {
    LoadedClassScan sweep = new LoadedClassScan(instrumentation, domains).survey(next);
    for (String named : next.criteria.namedInJdk()) {
      ClassMatch selection = next.selector(domains.of(JdkClasses.LOADER)).select(named);
      next.ledger.note(selection);
      sweep.faults.addAll(selection.faults());
    }
    if (sweep.faults.isEmpty()) {
      sweep.weaveLacking();
    }
    next.objections.addAll(sweep.faults);
    if (!next.objections.isEmpty()) {
      throw new WeavingException(new ArrayList<>(next.objections));
    }
    return sweep;
  }

  private void settleOn(@Nullable WeavingPlan plan) {
    transformer.follow(plan, null);
    entrance.plan = plan;
    if (plan != null) {
      domains.all().forEach(domain -> domain.keepOnly(plan.criteria));
    }
  }

  private void sweepSoon() {
    if (sweepDue.compareAndSet(false, true)) {
      try {
        timer.schedule(this::sweep, SWEEP_AFTER_SECONDS, TimeUnit.SECONDS);
      } catch (RejectedExecutionException detached) {
        sweepDue.set(false);
      }
    }
  }

  /** Finds the classes that were loaded without meeting the transformer. */
  private synchronized void sweep() {
    WeavingPlan plan = entrance.plan;
    if (!sweepDue.getAndSet(false) || plan == null) {
      return;
    }
    LoadedClassScan sweep = new LoadedClassScan(instrumentation, domains).survey(plan);
    sweep.weaveLacking();
    for (Class<?> type : sweep.lacking) {
      notices.error(
          type.getName()
              + " was loaded where the agent could not see it, and has run without its locks until"
              + " now.");
    }
    sweep.faults.forEach(
        fault -> notices.error(fault + " The class is loaded, and runs without that lock."));
  }

  /** Logs, once each, the rules that lock nothing. */
  public void reportUnmatched() {
    sweep();
    WeavingPlan plan = entrance.plan;
    if (plan != null) {
      plan.ledger.reportUnmatched(
          () -> new LoadedClassNames(LoaderRegistry.loaded(instrumentation)));
    }
  }

  /** Each rule's methods and their arguments' names: the file's rules, then annotations. */
  public Map<Rule, SortedMap<String, List<String>>> matched() {
    WeavingPlan plan = entrance.plan;
    return plan == null ? Collections.emptyMap() : plan.ledger.matched();
  }

  /** Lets new calls run without locks, and gives the classes their own code back. */
  public synchronized void stop() {
    WeavingPlan plan = entrance.plan;
    settleOn(null);
    instrumentation.removeTransformer(transformer);
    List<Class<?>> woven = LoaderRegistry.loaded(instrumentation);
    woven.removeIf(type -> domains.of(type).woven(type.getName()).isEmpty());
    new LoadedClassScan(instrumentation, domains).unweave(woven);
    if (plan != null) {
      plan.chains.clear();
    }
  }

  /** Whether no call is between a woven method's entry and its locks. */
  public boolean isIdle() {
    return entrance.isEmpty();
  }
}
