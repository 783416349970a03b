package dev.lockweave.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.lock.ControllableStore;
import dev.lockweave.lock.InterceptionPoint;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockOwner;
import dev.lockweave.lock.LockTimer;
import dev.lockweave.metrics.LockMetrics;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.Claim;
import dev.lockweave.store.ClaimTerms;
import dev.lockweave.store.HolderInfo;
import dev.lockweave.store.LockType;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.StoreReply;
import dev.lockweave.store.local.LocalStore;
import dev.lockweave.transaction.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Calls methods as the woven advice does, on an in-memory store and with no agent. */
final class CallFixture implements AutoCloseable {
  final LocalStore sharedStore = new LocalStore();
  final ControllableStore store = new ControllableStore(sharedStore);
  private final LocalStore localStore = new LocalStore();
  private final LockTimer timer = new LockTimer();
  private final CompletableFuture<NodeIdentity> node =
      CompletableFuture.completedFuture(new NodeIdentity("id", "host", "1"));
  final LockManager locks = new LockManager(store, Duration.ofMinutes(1), timer, node);
  private final LockManager localLocks =
      new LockManager(localStore, Duration.ofMinutes(1), timer, node);
  private LockedMethodFactory factory;

  /** The renewed lease of the methods that are made from now on. */
  String watchdog = "30s";

  CallFixture() {
    store.warmUp.complete(null);
  }

  /** A static method that takes {@code String id}, under rules given as YAML fields. */
  LockedMethod method(Class<?> returnType, String... rules) {
    StringBuilder yaml =
        new StringBuilder("store: local\nprefix: p\nwatchdog: " + watchdog + "\nrules:\n");
    for (String rule : rules) {
      yaml.append("  - {method: 'a.B#work', ").append(rule).append("}\n");
    }
    Settings settings = RulesFile.parse(yaml.toString());
    factory =
        factory == null
            ? new LockedMethodFactory(settings, locks, localLocks)
            : factory.with(settings);
    String descriptor = "(Ljava/lang/String;)" + returnType.descriptorString();
    var layout = new ArgumentLayout("work", 0, 1, ArgumentLayout.Receiver.NONE);
    return factory.of(
        new TargetMethod(CallFixture.class, "work", descriptor, true),
        settings.rules.stream().map(rule -> new RuleMatch(rule, List.of("id"), layout)).toList());
  }

  Object call(LockedMethod method, String id, Callable<?> body) throws Throwable {
    return run(method.enter(null, new Object[] {id}), body);
  }

  /** As {@link #call}, by a caller that has this transaction open. */
  Object callIn(Transaction transaction, LockedMethod method, String id, Callable<?> body)
      throws Throwable {
    InterceptionPoint point = InterceptionPoint.atBody("work", method);
    Invocation invocation =
        new Invocation(method, null, new Object[] {id}, point, (self, args) -> null, true);
    LockedCall call =
        new LockedCall(
            invocation,
            locks,
            invocation.computeKeys(),
            LockOwner.ofCurrentThread(),
            TransactionLocks.of(List.of(transaction), locks));
    return run(call.begin(), body);
  }

  private static Object run(InterceptedCall call, Callable<?> body) throws Throwable {
    if (call == null) {
      return body.call();
    }
    Object result;
    try {
      result = call.skipsBody() ? null : body.call();
    } catch (Throwable thrown) {
      call.exit(null, thrown);
      throw thrown;
    }
    return call.exit(result, null);
  }

  /** Another node takes this key. */
  void holdElsewhere(String key) {
    ClaimTerms terms = new ClaimTerms(LockType.EXCLUSIVE, 600_000, true, 1, 0);
    String holder = HolderInfo.text(new NodeIdentity("other", "other-host", "2"), "rule", "worker");
    assertThat(sharedStore.acquire(new Claim(terms, "p:" + key, holder, false)).join().status)
        .isEqualTo(StoreReply.Status.DONE);
  }

  /** An operator releases every lock. Returns what a body may return. */
  String evictAll() {
    sharedStore.admin().locks(List.of("")).forEach(sharedStore.admin()::evict);
    return "done";
  }

  List<String> storedKeys() {
    return sharedStore.admin().locks(List.of("")).stream()
        .map(lock -> lock.key.substring("p:".length()))
        .sorted()
        .toList();
  }

  long count(String ruleName, LockMetrics.Outcome outcome) {
    return factory.metrics(ruleName).calls(outcome);
  }

  @Override
  public void close() {
    timer.close();
    sharedStore.close();
    localStore.close();
  }
}
