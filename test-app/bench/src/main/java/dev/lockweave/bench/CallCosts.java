package dev.lockweave.bench;

import com.acme.bench.Calls;
import com.acme.bench.Order;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Project;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Woven calls that never reach the store, under JMH. A key is evaluated only as part of a call, so
 * re-entry with a key bounds the cost of both.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CallCosts {
  private static final int NESTED = 10_000;
  private static final Calls CALLS = new Calls();

  /** Each kind of call, with its target in nanoseconds. */
  public enum Kind {
    UNWOVEN("no rule", 0, CALLS::unwoven),
    OFF("`mode: off`", 20, CALLS::off),
    WHEN_FALSE("`when` is false", 200, CALLS::whenFalse),
    NO_KEY("re-entry, no key", 1000, CALLS::noKey),
    PATH("re-entry and a key `order.id`", 1000, CALLS::path),
    ANNOTATED("the same, by annotation", 1000, CALLS::annotated),
    PARTS("re-entry and a key of three computed parts", 1000, CALLS::parts);

    private final String label;
    private final int target;
    private final BiConsumer<Order, Runnable> method;

    Kind(String label, int target, BiConsumer<Order, Runnable> method) {
      this.label = label;
      this.target = target;
      this.method = method;
    }
  }

  @Param public Kind kind;
  private final Order order = new Order(1234, "sku-1234", List.of());

  /** A call that should lock must keep another thread out, and the others must not. */
  @Setup
  public void check() {
    Runnable call = () -> kind.method.accept(order, () -> {});
    kind.method.accept(
        order,
        () -> {
          boolean busy =
              CompletableFuture.runAsync(call)
                  .handle(
                      (none, failure) ->
                          failure != null && failure.getCause() instanceof LockBusyException)
                  .join();
          if (busy != kind.compareTo(Kind.NO_KEY) >= 0) {
            throw new IllegalStateException(kind.label + " did not lock as its rule says");
          }
        });
  }

  @Benchmark
  @OperationsPerInvocation(NESTED)
  public void nestedCalls(Blackhole sink) {
    Runnable body = () -> sink.consume(order);
    kind.method.accept(
        order,
        () -> {
          for (int i = 0; i < NESTED; i++) {
            kind.method.accept(order, body);
          }
        });
  }

  static void report(Options options) throws RunnerException {
    Markdown.table("Calls that do not reach the store (JMH)", "Call", "ns", "Target");
    var round = TimeValue.milliseconds(options.round().toMillis());
    for (Kind kind : Kind.values()) {
      if (!options.only.matcher(kind.label).find()) {
        continue;
      }
      RunResult result =
          new Runner(
                  new OptionsBuilder()
                      .include(CallCosts.class.getName())
                      .param("kind", kind.name())
                      .forks(1)
                      .jvmArgs("-javaagent:" + Project.agentJar() + "=" + Rules.on("local"))
                      .jvmArgsAppend(options.flags(kind.name()))
                      .warmupIterations(Math.min(3, options.warmUp))
                      .warmupTime(round)
                      .measurementIterations(options.rounds)
                      .measurementTime(round)
                      .shouldFailOnError(true)
                      .verbosity(VerboseMode.SILENT)
                      .build())
              .runSingle();
      var rounds = result.getAggregatedResult().getIterationResults();
      Spread nanos = Spread.of(rounds, one -> one.getPrimaryResult().getScore());
      Markdown.row(
          kind.label,
          nanos,
          kind.target == 0
              ? ""
              : Markdown.verdict("under " + kind.target, nanos.median() < kind.target));
    }
  }
}
