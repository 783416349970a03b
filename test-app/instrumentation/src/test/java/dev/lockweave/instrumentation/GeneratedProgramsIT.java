package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Runs generated programs on two nodes while their rules come and go, by reload and by attach. Each
 * program counts for itself whether two bodies ever run under one lock.
 *
 * <p>{@code -Dgenerator.minutes=30} goes on to further seeds for that long, and {@code
 * -Dgenerator.seed} sets the first.
 */
@Tag("all")
class GeneratedProgramsIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final int SHORTEST_RUN = 2;
  private static final int RULE_CHANGES = 3;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @Test
  void noSelectedBodyOverlapsAnotherAndNoLockIsLeft() throws IOException {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(Long.getLong("generator.minutes", 0));
    long first = Long.getLong("generator.seed", 1);
    for (long seed = first; seed < first + SHORTEST_RUN || System.nanoTime() - end < 0; seed++) {
      try (var run = new Run(seed)) {
        System.out.println("Seed " + seed + ": " + run.execute() + " calls checked");
      }
    }
  }

  @Test
  void theCounterFindsOverlapsWithoutTheAgent() throws IOException {
    var program = new GeneratedProgram(new Random(1), Leftovers.folder());
    try (var app = program.jvm(APPS.redis).start()) {
      app.ask(command("check", program.methods));
      await().atMost(Child.PATIENCE).until(() -> app.ask("violations").contains("overlap in"));
    }
  }

  private static String command(String name, List<GeneratedMethod> methods) {
    return name + methods.stream().map(method -> " " + method.number).collect(Collectors.joining());
  }

  /** One program on two nodes. An odd seed starts them with the agent, and an even one attaches. */
  private static final class Run implements AutoCloseable {
    private final long seed;
    private final Random random;
    private final GeneratedProgram program;
    private final Path rulesFile = Leftovers.folder().resolve("lock-rules.yaml");
    private final List<Child> nodes = new ArrayList<>();

    /** Methods that an attach or a reload may add. */
    private final List<GeneratedMethod> selectable = new ArrayList<>();

    private final Set<GeneratedMethod> everSelected = new HashSet<>();
    private List<GeneratedMethod> selected = List.of();
    private boolean isAgentOn;

    Run(long seed) throws IOException {
      this.seed = seed;
      this.random = new Random(new SplittableRandom(seed).nextLong());
      this.program = new GeneratedProgram(random, Leftovers.folder());
      program.methods.stream().filter(method -> !method.isAnnotated()).forEach(selectable::add);
    }

    /** Returns how many calls had to be locked. */
    int execute() throws IOException {
      start();
      for (int change = 0; change < RULE_CHANGES; change++) {
        if (change == 1) {
          refuseAnUnreachableReference();
        }
        if (isAgentOn && seed % 2 == 0 && change == 2) {
          detach();
        }
        select(someMethods());
      }
      return finish();
    }

    private void start() throws IOException {
      isAgentOn = seed % 2 != 0;
      selected = isAgentOn ? someMethods() : List.of();
      save(selected);
      for (int i = 0; i < 2; i++) {
        var jvm = program.jvm(APPS.redis).on(Jdk.values()[random.nextInt(Jdk.values().length)]);
        nodes.add((isAgentOn ? jvm.agent(rulesFile) : jvm).start().patience(PATIENCE));
      }
      tell("check", locked(selected));
      tell("call", locked(selected));
    }

    /** Differs from the methods that are selected now, so that a reload has something to log. */
    private List<GeneratedMethod> someMethods() {
      List<GeneratedMethod> some;
      do {
        some = selectable.stream().filter(method -> random.nextInt(3) > 0).toList();
      } while (some.equals(selected));
      everSelected.addAll(some);
      return some;
    }

    private void select(List<GeneratedMethod> next) throws IOException {
      tell("check", locked(selected.stream().filter(next::contains).toList()));
      save(next);
      for (Child node : nodes) {
        if (isAgentOn) {
          node.awaitErrorLine("Reloaded");
        } else {
          run("attach", node.pid(), "--rules", rulesFile);
        }
      }
      isAgentOn = true;
      selected = next;
      tell("check", locked(next));
      tell("call", locked(next));
    }

    private void refuseAnUnreachableReference() throws IOException {
      var unreachable =
          selectable.stream()
              .filter(method -> method.hasMethodReference() && !everSelected.contains(method))
              .limit(1)
              .toList();
      if (!unreachable.isEmpty()) {
        selectable.removeAll(unreachable);
        tell("call", unreachable);
        save(Stream.concat(selected.stream(), unreachable.stream()).toList());
        nodes.forEach(node -> node.awaitErrorLine("Start the application with this rule"));
      }
    }

    private void detach() {
      tell("check", List.of());
      nodes.forEach(node -> run("detach", node.pid()));
      isAgentOn = false;
      selected = List.of();
    }

    private int finish() {
      int calls = 0;
      for (Child node : nodes) {
        calls += Integer.parseInt(node.ask("stop"));
        assertThat(node.nextLine()).as("seed %d: %s%n%s", seed, node, program).isEqualTo("[]");
        assertThat(node.stderr())
            .as("seed %d", seed)
            .noneMatch(line -> line.contains("could not see it"));
      }
      assertThat(calls).isPositive();
      await()
          .atMost(Child.PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(APPS.redis.jedis().keys("lockweave:m*"))
                      .as("seed %d", seed)
                      .isEmpty());
      return calls;
    }

    private List<GeneratedMethod> locked(List<GeneratedMethod> byRule) {
      return program.methods.stream()
          .filter(method -> byRule.contains(method) || (isAgentOn && method.isAnnotated()))
          .toList();
    }

    private void tell(String name, List<GeneratedMethod> methods) {
      nodes.forEach(node -> node.send(command(name, methods)));
      nodes.forEach(node -> assertThat(node.nextLine()).isEqualTo("done"));
    }

    /** The lease is long, so that a lock which is left behind does not just expire. */
    private void save(List<GeneratedMethod> methods) throws IOException {
      var rules = APPS.rules(methods.stream().map(GeneratedMethod::rule).toArray(String[]::new));
      Files.writeString(rulesFile, "watchdog: 10m\n" + rules);
    }

    private static void run(Object... command) {
      try (var tool = Jvm.command(command).start()) {
        tool.patience(PATIENCE).awaitSuccess();
      }
    }

    @Override
    public void close() {
      nodes.forEach(Child::close);
    }
  }
}
