package dev.lockweave.bench;

import com.acme.bench.FeatureCalls;
import com.acme.bench.Order;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What each feature adds to a call that takes and releases a lock in the local store. */
final class FeatureBenchmark {
  private static final Map<String, Order> INPUTS =
      Map.of("small", order("sku-1234", 1), "large", order("x".repeat(2000), 1000));

  private enum Feature {
    UNLOCKED("no rule", input -> FeatureCalls::unlocked),
    METHOD("a method", input -> FeatureCalls::method),
    LAMBDA("a lambda", input -> FeatureCalls.lambda()::handle),
    REFERENCE("a method reference", input -> FeatureCalls.methodReference()::handle),
    SUSPEND("a `suspend` function", input -> FeatureCalls::callSuspending),
    FUTURE(
        "a `CompletableFuture` of two stages",
        input -> (order, body) -> FeatureCalls.future(order, body).join()),
    MONO("a `Mono`", input -> (order, body) -> FeatureCalls.mono(order, body).block()),
    CHECKED("a computed key", input -> FeatureCalls::checkedKey),
    SCRIPT("the same as `{mvel:}`", input -> FeatureCalls::scriptKey),
    LOOP("`{mvel:}` with a loop over the list", input -> FeatureCalls::scriptWithLoop),
    REQUEST(
        "a request, no `http` rule", input -> FeatureCalls.inRequest(input, FeatureCalls::method)),
    HEADER(
        "a request, keyed by `http.header`",
        input -> FeatureCalls.inRequest(input, FeatureCalls::headerKey)),
    FRESH("a transaction that reads under the lock", input -> FeatureCalls.inSession(input, false)),
    STALE("one that has also read before it", input -> FeatureCalls.inSession(input, true));

    private final String label;
    private final Function<Order, BiConsumer<Order, Runnable>> call;

    Feature(String label, Function<Order, BiConsumer<Order, Runnable>> call) {
      this.label = label;
      this.call = call;
    }
  }

  private FeatureBenchmark() {}

  /** The application. */
  public static void main(String[] args) {
    CallTimer.serve(
        name -> {
          Feature feature = Feature.valueOf(name.split(" ")[0]);
          Order input = INPUTS.get(name.split(" ")[1]);
          BiConsumer<Order, Runnable> call = feature.call.apply(input);
          if (CallCostBenchmark.keepsOthersOut(call, input) == (feature == Feature.UNLOCKED)) {
            throw new IllegalStateException(feature.label + " did not lock as its rule says");
          }
          return () -> call.accept(input, () -> {});
        });
  }

  static void report(BenchOptions options) throws InterruptedException {
    MarkdownReport.table(
        "Features, on the local store",
        "Call",
        "µs: a key of 8 characters, a list of 1",
        "µs: 2,000 characters, a list of 1,000");
    String rules = BenchmarkRules.text("/features.yaml");
    // One rule that uses http makes the agent follow every request.
    try (Child withoutHttp = start(rules.replaceAll(".*http\\..*\n", ""), "features", options);
        Child withHttp = start(rules, "features-http", options)) {
      for (Feature feature : Feature.values()) {
        if (options.only.matcher(feature.label).find()) {
          Child jvm = feature == Feature.HEADER ? withHttp : withoutHttp;
          Map<String, List<RoundResult>> rounds =
              RoundScheduler.warmed(
                  List.of("small", "large"),
                  options,
                  input -> CallTimer.round(jvm, feature.name() + " " + input, 0, options));
          MarkdownReport.row(
              feature.label,
              CallTimer.describe(rounds.get("small")),
              CallTimer.describe(rounds.get("large")));
        }
      }
      withoutHttp.closeInput().awaitExit();
      withHttp.closeInput().awaitExit();
    }
  }

  private static Child start(String rules, String name, BenchOptions options) {
    Jvm jvm = Jvm.main(FeatureBenchmark.class.getName()).inheritClassPath();
    return options.apply(jvm.options("-Xms512m", "-Xmx512m").rules(rules), name).start();
  }

  private static Order order(String id, int items) {
    return new Order(0, id, IntStream.range(0, items).mapToObj(i -> "item-" + i).toList());
  }
}
