package dev.lockweave.chaos;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Injects one fault at a time, in seeded order, and checks what the workers did. */
@Command(
    name = "scripts/chaos",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Runs three JVMs under random faults. Fails if two holders overlapped and neither was told"
            + " of a loss, if a call was repeated inside its window, if an update was lost, if a"
            + " JVM stopped working, or if a lock is left.")
public final class Chaos implements Callable<Integer> {
  @Option(names = "--store", description = "${COMPLETION-CANDIDATES}")
  StoreUnderTest.Type store = StoreUnderTest.Type.SINGLE;

  @Option(
      names = "--lock",
      description = "${COMPLETION-CANDIDATES}. RLOCK makes exclusive calls only.")
  LockClient.Type lock = LockClient.Type.AGENT;

  @Option(names = "--agent", description = "Another jar of the agent, such as an earlier release.")
  Path agent;

  @Option(
      names = "--transactions",
      description = "Also make deposits in a PostgreSQL of their own, which must add up.")
  boolean transactions;

  @Option(names = "--faults", description = "Only the faults whose names contain this pattern.")
  Pattern faultNames = Pattern.compile("");

  @Option(names = "--seed", description = "Decides the faults and the calls, but not their timing.")
  long seed = 1;

  @Option(names = "--threads", description = "In each JVM. The number of keys grows with it.")
  int threads = 8;

  @Option(names = "--seconds", description = "No fault begins after this time.")
  long seconds = 120;

  @Option(names = "--calls", description = "Stop early once this many calls have run.")
  long calls = Long.MAX_VALUE;

  @Option(names = "--rounds", description = "Stop early once each fault has come this often.")
  int rounds = Integer.MAX_VALUE;

  @Option(names = "--calm", description = "The longest time between two faults, in milliseconds.")
  long calm = 3000;

  @Option(names = "--recovery", description = "The seconds that a JVM may take to work again.")
  long recoverySeconds = 120;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    if (agent != null) {
      System.setProperty("lockweave.jar", agent.toAbsolutePath().toString());
    }
    RunResult result = run();
    System.out.println(result);
    return result.passed() ? 0 : 1;
  }

  RunResult run() {
    History history = new History();
    Duration recovery = Duration.ofSeconds(recoverySeconds);
    try (StoreUnderTest running = store.start();
        Accounts accounts = transactions ? new Accounts() : null;
        WorkerFleet fleet =
            new WorkerFleet(
                new WorkerSetup(running, lock, accounts, threads), history, recovery, seed)) {
      List<String> injected = new ArrayList<>();
      List<String> stuck = List.of();
      List<String> leftovers = List.of();
      try {
        injectFaults(selectedFaults(running, fleet), fleet, injected);
        fleet.stopCalls();
        leftovers = fleet.awaitNoLocks();
      } catch (WorkerFleet.StuckWorkerException e) {
        String last = injected.isEmpty() ? "the start" : injected.get(injected.size() - 1);
        stuck = List.of("After '" + last + "': " + e.getMessage());
        fleet.killAll();
      }
      List<LostDeposit> lostDeposits =
          accounts == null ? List.of() : accounts.lostDeposits(history);
      String totals = accounts == null ? "" : accounts.totals();
      return new RunResult(
          history,
          injected,
          history.overlaps(),
          history.repeats(),
          lostDeposits,
          totals,
          stuck,
          leftovers);
    }
  }

  private List<Fault> selectedFaults(StoreUnderTest running, WorkerFleet fleet) {
    List<Fault> faults =
        Stream.concat(running.faults().apply(fleet).stream(), fleet.faults().stream())
            .filter(fault -> faultNames.matcher(fault.name()).find())
            .toList();
    if (faults.isEmpty()) {
      throw new IllegalArgumentException("This store has no fault that matches " + faultNames);
    }
    return new ArrayList<>(faults);
  }

  private void injectFaults(List<Fault> faults, WorkerFleet fleet, List<String> injected) {
    Random random = new Random(seed);
    fleet.awaitRecovery();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    for (int i = 0;
        i / faults.size() < rounds && System.nanoTime() - end < 0 && fleet.callsRun() < calls;
        i++) {
      if (i % faults.size() == 0) {
        Collections.shuffle(faults, random);
      }
      Fault fault = faults.get(i % faults.size());
      Fault.pause(random.nextLong(calm + 1));
      System.err.printf(Locale.ROOT, "%,d calls: %s%n", fleet.callsRun(), fault.name());
      injected.add(fault.name());
      fleet.undergo(fault, random);
    }
  }
}
