package dev.lockweave.chaos;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Strikes with one fault at a time, in seeded order, and checks what the workers did. */
@Command(
    name = "scripts/chaos",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Runs three JVMs under random faults. Fails if two holders overlapped and neither was told"
            + " of a loss, or if a lock is left.")
public final class Chaos implements Callable<Integer> {
  @Option(names = "--store", description = "${COMPLETION-CANDIDATES}")
  Stage.Name store = Stage.Name.SINGLE;

  @Option(
      names = "--lock",
      description = "${COMPLETION-CANDIDATES}. RLOCK makes exclusive calls only.")
  Fleet.Contender lock = Fleet.Contender.AGENT;

  @Option(names = "--seed", description = "Decides the faults and the calls, but not their timing.")
  long seed = 1;

  @Option(names = "--threads", description = "In each JVM. The number of keys grows with it.")
  int threads = 8;

  @Option(names = "--seconds", description = "No fault begins after this time.")
  long seconds = 120;

  @Option(names = "--calls", description = "Stop early once this many calls have run.")
  long calls = Long.MAX_VALUE;

  @Option(names = "--rounds", description = "Stop early once each fault has struck this often.")
  int rounds = Integer.MAX_VALUE;

  @Option(names = "--calm", description = "The longest time between two faults, in milliseconds.")
  long calm = 3000;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Chaos()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    Verdict verdict = run();
    System.out.println(verdict);
    return verdict.passed() ? 0 : 1;
  }

  Verdict run() {
    Stage stage = store.start.get();
    try (Fleet fleet = new Fleet(stage, lock, threads, seed)) {
      List<String> struck = strike(stage, fleet);
      fleet.stop();
      // What a killed worker held lasts for a lease, and its place in a fair queue for five
      // seconds.
      long end = System.nanoTime() + Fleet.LEASE.plusSeconds(5).toNanos();
      List<String> leftovers;
      boolean last;
      do {
        last = System.nanoTime() - end > 0;
        leftovers = fleet.locks();
      } while (!leftovers.isEmpty() && !last);
      return new Verdict(fleet.history, struck, fleet.history.overlaps(), leftovers);
    } finally {
      stage.end().run();
    }
  }

  private List<String> strike(Stage stage, Fleet fleet) {
    Random random = new Random(seed);
    List<Fault> faults = new ArrayList<>(stage.faults());
    faults.addAll(fleet.faults());
    List<String> struck = new ArrayList<>();
    fleet.awaitRecovery();
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    for (int i = 0;
        i / faults.size() < rounds && System.nanoTime() - end < 0 && fleet.ran() < calls;
        i++) {
      if (i % faults.size() == 0) {
        Collections.shuffle(faults, random);
      }
      Fault fault = faults.get(i % faults.size());
      Fault.pause(random.nextLong(calm + 1));
      System.err.printf(Locale.ROOT, "%,d calls: %s%n", fleet.ran(), fault.name());
      fault.strike().accept(random);
      struck.add(fault.name());
      fleet.awaitRecovery();
    }
    return struck;
  }
}
