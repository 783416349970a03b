package dev.lockweave.chaos;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.lockweave.chaos.LockClient.Outcome;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A JVM that makes random calls, as {@link WorkerSetup} configures it, and obeys {@link
 * WorkerFleet}. Every event goes straight to the journal, so that a kill loses none. Times are
 * {@code System.nanoTime}, which the JVMs of one machine share.
 *
 * <pre>
 * in CALL TIME KIND KEYS TIME_OF_THE_CALL
 * out CALL TIME
 * commit CALL TIME
 * told CALL TIME OUTCOME
 * </pre>
 */
final class Worker {
  private static final int THREADS = Integer.getInteger("threads");
  private static final int KEYS = Math.max(3, THREADS * 3 / 2);

  /** A slow machine gets this much longer to fill the last of its heap. */
  private static final long MAX_EXTRA_NANOS = MILLISECONDS.toNanos(2000);

  private static final long PID = ProcessHandle.current().pid();

  private final OutputStream journal = new FileOutputStream(System.getProperty("journal"), true);
  private final LockClient locker = locker(LockClient.Type.valueOf(System.getProperty("locker")));
  private final Depositor depositor = new Depositor(System.getProperty("accounts"));
  private final List<CallKind> kinds =
      Stream.of(System.getProperty("kinds").split(",")).map(CallKind::valueOf).toList();
  private final List<CallingThread> threads =
      new Random(Long.getLong("seed")).longs(THREADS).mapToObj(CallingThread::new).toList();
  private final AtomicLong lastCallId = new AtomicLong();
  private final AtomicLong callsRun = new AtomicLong();
  private final AtomicInteger longCallsDue = new AtomicInteger();
  private volatile long heapFullUntil = System.nanoTime();
  private volatile boolean stopping;
  private Object[] garbage;

  private Worker() throws IOException {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Worker worker = new Worker();
    worker.threads.forEach(Thread::start);
    for (Scanner commands = new Scanner(System.in, US_ASCII); commands.hasNextLine(); ) {
      worker.obey(commands.nextLine().split(" "));
      long slowest = worker.threads.stream().mapToLong(t -> t.lastCallEndedAt).min().orElseThrow();
      System.out.println(worker.callsRun.get() + " " + slowest);
    }
    Runtime.getRuntime().halt(0);
  }

  private static LockClient locker(LockClient.Type type) {
    return type == LockClient.Type.AGENT
        ? new AgentLockClient()
        : new RedissonLockClient(System.getProperty("redisson"), type == LockClient.Type.BROKEN);
  }

  private void obey(String[] command) throws InterruptedException {
    switch (command[0]) {
      case "status" -> {}
      case "long-calls" -> longCallsDue.set(Math.max(1, THREADS / 4));
      case "fill-heap" -> fillHeap(Long.parseLong(command[1]));
      case "fill-stderr" -> fillStandardError();
      case "print-slowest" -> printSlowestThread();
      case "stop" -> stopping = true;
      case "await-stop" -> {
        for (Thread thread : threads) {
          thread.join();
        }
        locker.stop();
      }
      default -> throw new IllegalArgumentException(command[0]);
    }
  }

  /** It goes on allocating, so that it also takes whatever other threads free. */
  private void fillHeap(long millis) {
    long end = System.nanoTime() + MILLISECONDS.toNanos(millis);
    heapFullUntil = end + Long.MAX_VALUE / 2;
    for (int size = 1 << 18; System.nanoTime() - end < (size > 1 ? MAX_EXTRA_NANOS : 0); ) {
      try {
        Object[] more = new Object[size];
        more[0] = garbage;
        garbage = more;
      } catch (OutOfMemoryError full) {
        size = size > 8 ? size / 8 : 1;
      }
    }
    garbage = null;
    heapFullUntil = System.nanoTime();
  }

  /** Writes more than a pipe holds, on a thread that blocks until somebody reads. */
  private static void fillStandardError() {
    byte[] line = new byte[1 << 17];
    Arrays.fill(line, (byte) ' ');
    line[0] = '\n';
    new Thread(() -> System.err.write(line, 0, line.length)).start();
  }

  private void printSlowestThread() {
    Thread slowest = Collections.min(threads, Comparator.comparingLong(t -> t.lastCallEndedAt));
    Stream.of(slowest.getStackTrace()).limit(30).forEach(frame -> System.err.println("> " + frame));
  }

  private void record(String event) {
    try {
      journal.write((event + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private final class CallingThread extends Thread {
    private final Random random;
    private volatile long lastCallEndedAt = System.nanoTime();

    CallingThread(long seed) {
      random = new Random(seed);
      setUncaughtExceptionHandler(
          (thread, unexpected) -> {
            unexpected.printStackTrace();
            Runtime.getRuntime().halt(1);
          });
    }

    @Override
    public void run() {
      while (!stopping) {
        long id = lastCallId.incrementAndGet();
        long calledAt = System.nanoTime();
        Outcome outcome = Outcome.FAILED;
        try {
          outcome = call(id, calledAt);
        } catch (RuntimeException | Error failure) {
          if (!(failure instanceof OutOfMemoryError) && calledAt - heapFullUntil > 0) {
            throw failure;
          }
        }
        lastCallEndedAt = System.nanoTime();
        recordOutcome(id, outcome);
        if (outcome != Outcome.RAN) {
          LockSupport.parkNanos(outcome == Outcome.BUSY ? 1_000_000 : 50_000_000);
        }
      }
    }

    private Outcome call(long id, long calledAt) {
      CallKind kind = Fault.pick(random, kinds);
      int range = kind == CallKind.DEPOSIT ? Depositor.ACCOUNTS : KEYS;
      List<Integer> keys =
          random.ints(0, range).distinct().limit(kind == CallKind.EACH ? 3 : 1).boxed().toList();
      String details =
          kind + " " + keys.stream().map(String::valueOf).collect(joining(",")) + " " + calledAt;
      long nanos = randomLength();
      Function<Runnable, Outcome> lockedCall =
          work ->
              locker.call(
                  kind,
                  keys,
                  () -> {
                    record("in " + id + " " + System.nanoTime() + " " + details);
                    work.run();
                    record("out " + id + " " + System.nanoTime());
                    callsRun.incrementAndGet();
                  });
      return kind == CallKind.DEPOSIT
          ? depositor.deposit(
              PID + "/" + id,
              keys.get(0),
              lockedCall,
              () -> record("commit " + id + " " + System.nanoTime()))
          : lockedCall.apply(() -> keepBusy(nanos));
    }

    /** Mostly brief. A few calls last long enough to be hit by a fault, or to need a renewal. */
    private long randomLength() {
      int chance = random.nextInt(20_000);
      if (chance == 0) {
        return WorkerSetup.LEASE.toNanos() * 5 / 4;
      }
      return MICROSECONDS.toNanos(chance < 100 ? 50_000 : random.nextInt(200));
    }

    private void keepBusy(long nanos) {
      boolean isLong = longCallsDue.getAndUpdate(due -> Math.max(0, due - 1)) > 0;
      long end = System.nanoTime() + (isLong ? WorkerSetup.LEASE.toNanos() * 3 / 4 : nanos);
      do {
        LockSupport.parkNanos(end - System.nanoTime());
      } while (System.nanoTime() - end < 0);
    }

    private void recordOutcome(long id, Outcome outcome) {
      while (true) {
        try {
          record("told " + id + " " + lastCallEndedAt + " " + outcome);
          return;
        } catch (OutOfMemoryError heapIsFull) {
          LockSupport.parkNanos(50_000_000);
        }
      }
    }
  }
}
