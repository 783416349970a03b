package dev.lockweave.bench;

import com.acme.bench.Order;
import com.acme.bench.ReentrantCalls;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Project;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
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
public class CallCostBenchmark {
  private static final int NESTED = 10_000;
  private static final ReentrantCalls CALLS = new ReentrantCalls();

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
    if (keepsOthersOut(kind.method, order) != kind.compareTo(Kind.NO_KEY) >= 0) {
      throw new IllegalStateException(kind.label + " did not lock as its rule says");
    }
  }

  /** Whether another thread is turned away while a call of the method runs. */
  static boolean keepsOthersOut(BiConsumer<Order, Runnable> method, Order order) {
    var busy = new AtomicBoolean();
    method.accept(
        order,
        () ->
            busy.set(
                CompletableFuture.runAsync(() -> method.accept(order, () -> {}))
                    .handle(
                        (none, failure) ->
                            failure != null && failure.getCause() instanceof LockBusyException)
                    .join()));
    return busy.get();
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

  static void report(BenchOptions options) throws RunnerException {
    MarkdownReport.table("Calls that do not reach the store (JMH)", "Call", "ns", "Target");
    String agent = "-javaagent:" + Project.agentJar() + "=" + BenchmarkRules.on("local");
    for (Kind kind : Kind.values()) {
      if (options.only.matcher(kind.label).find()) {
        MedianRange nanos =
            measure(
                benchmark(CallCostBenchmark.class.getName(), options, kind.name())
                    .param("kind", kind.name())
                    .jvmArgs(agent));
        MarkdownReport.row(
            kind.label,
            nanos,
            kind.target == 0
                ? ""
                : MarkdownReport.verdict("under " + kind.target, nanos.median() < kind.target));
      }
    }
    if (options.only.matcher("transactional").find()) {
      MedianRange without =
          measure(benchmark(TransactionCostBenchmark.class.getName(), options, "no-agent"));
      MedianRange with =
          measure(
              benchmark(TransactionCostBenchmark.class.getName(), options, "agent").jvmArgs(agent));
      MarkdownReport.row("transactional, no agent", without, "");
      MarkdownReport.row(
          "transactional, no rule",
          with,
          MarkdownReport.verdict("under 100 more", with.median() - without.median() < 100));
    }
  }

  static ChainedOptionsBuilder benchmark(String pattern, BenchOptions options, String name) {
    var round = TimeValue.milliseconds(options.round().toMillis());
    return new OptionsBuilder()
        .include(pattern)
        .forks(1)
        .jvmArgsAppend(options.flags(name))
        .warmupIterations(Math.min(3, options.warmUp))
        .warmupTime(round)
        .measurementIterations(options.rounds)
        .measurementTime(round)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  static MedianRange measure(ChainedOptionsBuilder benchmark) throws RunnerException {
    RunResult result = new Runner(benchmark.build()).runSingle();
    return MedianRange.of(
        result.getAggregatedResult().getIterationResults(),
        one -> one.getPrimaryResult().getScore());
  }
}
