package dev.lockweave.chaos;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.lockweave.chaos.Fault.DataLoss;
import dev.lockweave.chaos.History.Commit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A committed deposit that another one overwrote, because both had read the same balance.
 *
 * <p>The agent checks the lock inside {@code Connection.commit}, and cannot take the commit back
 * after that. So a loss is unavoidable if the second holder began after the first had called {@code
 * commit}, and the lock ended in between for a reason outside the agent. Any other is a failure.
 */
record LostDeposit(Commit lost, Commit overwriter, Cause cause) {
  /** The agent lets a commit begin only with this much of a renewed lease left. */
  private static final long COMMIT_MARGIN_NANOS = WorkerSetup.LEASE.toNanos() / 3;

  enum Cause {
    COMMITTED_WITHOUT_LOCK(false, "one of them began its commit after it had lost the lock"),
    RELEASED_DURING_COMMIT(false, "the lock was given up while the first was committing"),
    DELETED_DURING_COMMIT(true, "the key was deleted while the first was committing"),
    EXPIRED_DURING_COMMIT(true, "the first one's commit outlasted its lease");

    final boolean unavoidable;
    private final String description;

    Cause(boolean unavoidable, String description) {
      this.unavoidable = unavoidable;
      this.description = description;
    }
  }

  /** All but the last to commit were lost. The row's lock makes them commit one after another. */
  static List<LostDeposit> among(List<Commit> readSameBalance, History history) {
    List<Commit> commits =
        readSameBalance.stream().sorted(Comparator.comparingLong(Commit::calledAt)).toList();
    return IntStream.range(1, commits.size())
        .mapToObj(i -> of(commits.get(i - 1), commits.get(i), history))
        .toList();
  }

  private static LostDeposit of(Commit lost, Commit overwriter, History history) {
    long from = lost.calledAt();
    long until = overwriter.methodBeganAt();
    Cause cause;
    if (until < from) {
      cause = Cause.COMMITTED_WITHOUT_LOCK;
    } else if (history.lostData(DataLoss.PERMANENT, from, until)) {
      cause = Cause.DELETED_DURING_COMMIT;
    } else if (until - from >= COMMIT_MARGIN_NANOS) {
      cause = Cause.EXPIRED_DURING_COMMIT;
    } else {
      cause = Cause.RELEASED_DURING_COMMIT;
    }
    return new LostDeposit(lost, overwriter, cause);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "Deposit %s was overwritten by %s, because %s. The first: %s. The second: %s.",
        lost.call(),
        overwriter.call(),
        cause.description,
        describe(lost),
        describe(overwriter));
  }

  /** Times count from the start of the lost deposit's method. */
  private String describe(Commit commit) {
    return String.format(
        Locale.ROOT,
        "method at %.1f ms, commit at %.1f ms, %s",
        millisTo(commit.methodBeganAt()),
        millisTo(commit.calledAt()),
        commit.endedAt() == Long.MAX_VALUE
            ? commit.result()
            : String.format(
                Locale.ROOT, "%s at %.1f ms", commit.result(), millisTo(commit.endedAt())));
  }

  private double millisTo(long time) {
    return NANOSECONDS.toMicros(time - lost.methodBeganAt()) / 1000.0;
  }
}
