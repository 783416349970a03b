package dev.lockweave.monitoring;

import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.lock.LockManager;
import dev.lockweave.lock.LockTimer;
import dev.lockweave.rules.Rule;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import dev.lockweave.store.NodeIdentity;
import dev.lockweave.store.local.LocalStore;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The status that a node with given rules publishes. */
public final class TestStatus {
  private static final NodeIdentity NODE = new NodeIdentity("id", "host", "1");

  private TestStatus() {}

  /** Each rule has matched one method with these arguments, or none if they are null. */
  public static String of(String yaml, List<String> arguments) {
    return of(yaml, arguments, methodFactory -> {});
  }

  public static String of(
      String yaml, List<String> arguments, Consumer<LockedMethodFactory> traffic) {
    return NodeStatusWriter.of(NODE, Instant.EPOCH, 1, snapshot(yaml, arguments, traffic));
  }

  static NodeSnapshot snapshot(
      String yaml, List<String> arguments, Consumer<LockedMethodFactory> traffic) {
    Settings settings = RulesFile.parse("store: local\n" + yaml);
    Map<Rule, SortedMap<String, List<String>>> matched = new LinkedHashMap<>();
    for (Rule rule : settings.rules) {
      matched.put(
          rule,
          new TreeMap<>(
              arguments == null
                  ? Map.of()
                  : Map.of(rule.methods.get(0) + "(Order, Site)", arguments)));
    }
    try (LocalStore store = new LocalStore();
        LockTimer timer = new LockTimer()) {
      LockManager locks =
          new LockManager(
              store, settings.store.timeout, timer, CompletableFuture.completedFuture(NODE));
      LockedMethodFactory methodFactory = new LockedMethodFactory(settings, locks, locks);
      traffic.accept(methodFactory);
      return new NodeSnapshot(settings, matched, methodFactory, locks);
    }
  }
}
