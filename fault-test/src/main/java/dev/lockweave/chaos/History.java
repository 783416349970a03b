package dev.lockweave.chaos;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.chaos.LockClient.Outcome;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** When each call ran, and the checks that none broke another's lock or window. */
final class History {
  /** Stores count whole milliseconds, on a clock that is not the workers'. */
  private static final long CLOCK_SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /**
   * One call's run of its method, on one key. The call began at {@code calledAt}, and its method
   * ran from {@code from} to {@code until}.
   */
  record Execution(
      long pid, String call, CallKind kind, String key, long calledAt, long from, long until) {}

  /**
   * A deposit's call of {@code Connection.commit}, from {@code calledAt} to {@code endedAt}.
   *
   * @param call the worker's process id and the call's number, as in the table of deposits
   * @param result what the caller was told, or that it was killed first
   */
  record Commit(String call, long methodBeganAt, long calledAt, long endedAt, String result) {
    Commit ended(long at, String how) {
      return new Commit(call, methodBeganAt, calledAt, at, how);
    }
  }

  private record Interval(long from, long until) {
    boolean overlaps(long otherFrom, long otherUntil) {
      return from <= otherUntil && otherFrom <= until;
    }
  }

  private final List<Execution> executions = new ArrayList<>();
  private final Map<String, Commit> commits = new HashMap<>();
  private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
  private final Map<DataLoss, List<Interval>> dataLosses = new EnumMap<>(DataLoss.class);
  private final Map<Long, List<Interval>> absencesByPid = new HashMap<>();

  /**
   * Adds one worker's journal, in the format of {@link Worker}. Calls that failed or were told of a
   * loss are left out. So is one that a kill cut short, if it began before {@code recoveredAt}: it
   * may have lost its lock to the fault before, with no time left to be told.
   */
  void addJournal(long pid, Stream<String> journal, long recoveredAt, long killedAt) {
    Map<String, String[]> entries = new HashMap<>();
    Map<String, Long> exits = new HashMap<>();
    for (String line : (Iterable<String>) journal::iterator) {
      String[] event = line.split(" ");
      switch (event[0]) {
        case "in" -> entries.put(event[1], event);
        case "out" -> exits.put(event[1], Long.parseLong(event[2]));
        case "commit" -> {
          String call = pid + "/" + event[1];
          long began = Long.parseLong(entries.get(event[1])[2]);
          commits.put(
              call, new Commit(call, began, Long.parseLong(event[2]), Long.MAX_VALUE, "killed"));
        }
        case "told" -> {
          commits.computeIfPresent(
              pid + "/" + event[1], (call, open) -> open.ended(Long.parseLong(event[2]), event[3]));
          Outcome outcome = Outcome.valueOf(event[3]);
          outcomes.merge(outcome, 1L, Long::sum);
          String[] entry = entries.remove(event[1]);
          Long exit = exits.remove(event[1]);
          if (entry != null && outcome != Outcome.LOST && outcome != Outcome.FAILED) {
            add(pid, entry, exit);
          }
        }
        default -> throw new IllegalArgumentException(line);
      }
    }
    entries.values().stream()
        .filter(entry -> Long.parseLong(entry[2]) >= recoveredAt)
        .forEach(
            entry -> {
              long exit = exits.getOrDefault(entry[1], killedAt);
              add(pid, entry, Math.min(exit, lockedUntil(entry)));
            });
  }

  /** A call that outlasts its fixed lease is told so when it returns, which a kill prevents. */
  private static long lockedUntil(String[] entry) {
    return CallKind.valueOf(entry[3]) == CallKind.FIXED
        ? Long.parseLong(entry[5]) + CallKind.FIXED_LEASE_MILLIS * 1_000_000
        : Long.MAX_VALUE;
  }

  void addDataLoss(DataLoss loss, long from, long until) {
    dataLosses.computeIfAbsent(loss, none -> new ArrayList<>()).add(new Interval(from, until));
  }

  /** Notes a time in which a worker was dead, stopped or out of memory. */
  void addAbsence(long pid, long from, long until) {
    absencesByPid.computeIfAbsent(pid, none -> new ArrayList<>()).add(new Interval(from, until));
  }

  long calls(Outcome outcome) {
    return outcomes.getOrDefault(outcome, 0L);
  }

  Stream<Execution> executions(CallKind kind) {
    return executions.stream().filter(execution -> execution.kind() == kind);
  }

  Commit commit(String call) {
    return Objects.requireNonNull(commits.get(call), () -> call + " committed without asking to");
  }

  /** Each call that began while calls that exclude it were running. */
  List<String> overlaps() {
    List<String> overlaps = new ArrayList<>();
    Map<String, List<Execution>> runningByKey = new HashMap<>();
    executions.sort(Comparator.comparingLong(Execution::from));
    for (Execution next : executions) {
      List<Execution> running = runningByKey.computeIfAbsent(next.key(), key -> new ArrayList<>());
      running.removeIf(earlier -> earlier.until() <= next.from());
      if (!next.kind().mayJoin(running.stream().map(Execution::kind).toList())) {
        overlaps.add(next + " began during " + running);
      }
      running.add(next);
    }
    return overlaps;
  }

  /** Each call that began inside the window of the one before it. */
  List<String> repeats() {
    List<String> repeats = new ArrayList<>();
    Map<String, Execution> lastByKey = new HashMap<>();
    executions.sort(Comparator.comparingLong(Execution::from));
    for (Execution next : executions) {
      Execution last = next.kind().window.isZero() ? null : lastByKey.put(next.key(), next);
      // A window opens when the store grants the key, which is after the call began.
      if (last != null
          && next.from() - last.calledAt() < next.kind().window.toNanos() - CLOCK_SLACK_NANOS
          && !mayHaveLostWindow(last, next.from())) {
        repeats.add(next + " began in the window of " + last);
      }
    }
    return repeats;
  }

  /** Whether the store lost keys in this way during this time. */
  boolean lostData(DataLoss loss, long from, long until) {
    return anyOverlaps(dataLosses.get(loss), from, until);
  }

  /** Only the node that opened a window can put it back, and none puts back a deleted one. */
  private boolean mayHaveLostWindow(Execution opener, long until) {
    long from = opener.calledAt();
    return lostData(DataLoss.PERMANENT, from, until)
        || (lostData(DataLoss.RESTORABLE, from, until)
            && anyOverlaps(absencesByPid.get(opener.pid()), from, until));
  }

  private static boolean anyOverlaps(List<Interval> intervals, long from, long until) {
    return intervals != null && intervals.stream().anyMatch(each -> each.overlaps(from, until));
  }

  private void add(long pid, String[] entry, long until) {
    CallKind kind = CallKind.valueOf(entry[3]);
    long from = Long.parseLong(entry[2]);
    long calledAt = Long.parseLong(entry[5]);
    for (String key : entry[4].split(",")) {
      executions.add(
          new Execution(pid, entry[1], kind, kind.lockName + ":" + key, calledAt, from, until));
    }
  }
}
