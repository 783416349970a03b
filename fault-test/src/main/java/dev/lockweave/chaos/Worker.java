package dev.lockweave.chaos;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * {@code Worker JOURNAL SEED KINDS [REDISSON BROKEN]}: calls at random until told to stop. Every
 * event goes straight to the journal, so that a kill loses none. Times are {@code System.nanoTime},
 * which the JVMs of one machine share.
 */
final class Worker {
  private static final int THREADS = Integer.getInteger("threads");
  private static final int KEYS = Math.max(3, THREADS * 3 / 2);

  private final OutputStream journal;
  private final Lock lock;
  private final List<Kind> kinds;
  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong ran = new AtomicLong();
  private volatile boolean stopping;

  private Worker(OutputStream journal, Lock lock, List<Kind> kinds) {
    this.journal = journal;
    this.lock = lock;
    this.kinds = kinds;
  }

  public static void main(String[] args) throws Exception {
    Lock lock =
        args.length > 3 ? new PlainRLock(args[3], Boolean.parseBoolean(args[4])) : new Guarded();
    var worker =
        new Worker(
            new FileOutputStream(args[0], true),
            lock,
            Stream.of(args[2].split(",")).map(Kind::valueOf).toList());
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, unexpected) -> {
          unexpected.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    var seeds = new Random(Long.parseLong(args[1]));
    List<Thread> threads =
        seeds
            .longs(THREADS)
            .mapToObj(seed -> new Thread(() -> worker.work(new Random(seed))))
            .toList();
    threads.forEach(Thread::start);
    for (var orders = new java.util.Scanner(System.in, US_ASCII); orders.hasNextLine(); ) {
      if (orders.nextLine().equals("stop")) {
        worker.stopping = true;
        for (Thread thread : threads) {
          thread.join();
        }
        lock.stop();
      }
      System.out.println(worker.ran.get());
    }
    Runtime.getRuntime().halt(0);
  }

  private void work(Random random) {
    while (!stopping) {
      long id = calls.incrementAndGet();
      Kind kind = kinds.get(random.nextInt(kinds.size()));
      List<Integer> keys =
          random.ints(0, KEYS).distinct().limit(kind == Kind.EACH ? 3 : 1).boxed().toList();
      long length = length(random);
      Lock.Outcome outcome =
          lock.call(
              kind,
              keys,
              () -> {
                record(
                    "in "
                        + id
                        + " "
                        + System.nanoTime()
                        + " "
                        + kind
                        + " "
                        + keys.stream().map(String::valueOf).collect(Collectors.joining(",")));
                LockSupport.parkNanos(length);
                record("out " + id + " " + System.nanoTime());
                ran.incrementAndGet();
              });
      record("told " + id + " " + outcome);
      if (outcome != Lock.Outcome.RAN) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(outcome == Lock.Outcome.BUSY ? 1 : 50));
      }
    }
  }

  /** Mostly brief. A few calls last long enough to be hit by a fault, or to need a renewal. */
  private static long length(Random random) {
    int chance = random.nextInt(20_000);
    if (chance == 0) {
      return Fleet.LEASE.toNanos() * 5 / 4;
    }
    return TimeUnit.MICROSECONDS.toNanos(chance < 100 ? 50_000 : random.nextInt(200));
  }

  private void record(String event) {
    try {
      journal.write((event + "\n").getBytes(US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
