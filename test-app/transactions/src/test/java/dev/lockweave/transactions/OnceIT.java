package dev.lockweave.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.bank.jobs.ScheduledJobs;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Jobs that three staggered nodes schedule every 2 s, with {@code @Scheduled} and a Timer. */
class OnceIT {
  private static final List<String> JOBS = List.of("statements", "reminders");

  /** With a window of 1 s, calls this early in a period meet each other's window and no other. */
  private static final int PUNCTUAL_MILLIS = 950;

  private final List<Child> nodes = new ArrayList<>();

  @AfterEach
  void stop() {
    nodes.forEach(Child::close);
  }

  @Test
  void eachJobRunsOncePerPeriod() throws IOException {
    try (RedisServer redis = RedisServer.start()) {
      String rules =
          """
          store: {url: '%s', timeout: 60s}
          rules:
            - {method: 'com.acme.bank.jobs.ScheduledJobs#sendStatements', type: once, window: 1s}
            - {method: 'com.acme.bank.jobs.ScheduledJobs#sendReminders', type: once, window: 1s}
          """;
      start(jvm -> jvm.rules(rules.formatted(redis.url())));
      JOBS.forEach(job -> assertThat(runsPerPeriod(job, 2)).as(job).containsOnly(1L));
    }
  }

  @Test
  void withoutTheAgentEveryNodeRunsIt() throws IOException {
    start(jvm -> jvm);
    JOBS.forEach(job -> assertThat(runsPerPeriod(job, 1)).as(job).containsOnly(3L));
  }

  private void start(UnaryOperator<Jvm> setUp) throws IOException {
    // Far enough apart that each job has ended before the next node begins it.
    for (int lag : new int[] {50, 200, 350}) {
      nodes.add(
          setUp.apply(LibraryStack.CURRENT.run(ScheduledJobs.class)).property("lag", lag).start());
    }
  }

  /** Leaves out the periods in or before which a busy machine made a node late. */
  private List<Long> runsPerPeriod(String job, int periods) {
    return await()
        .atMost(Child.PATIENCE)
        .until(() -> punctualPeriods(job), found -> found.size() >= periods)
        .stream()
        .map(period -> events(nodes, job + " ran").filter(ran -> ran.period == period).count())
        .toList();
  }

  private List<Long> punctualPeriods(String job) {
    Predicate<Long> regular =
        period -> nodes.stream().allMatch(node -> isPunctual(node, job, period));
    return events(nodes, job + " called")
        .map(Event::period)
        .distinct()
        .filter(period -> regular.test(period) && regular.test(period - 1))
        .toList();
  }

  private static boolean isPunctual(Child node, String job, long period) {
    List<Event> calls =
        events(List.of(node), job + " called").filter(call -> call.period == period).toList();
    return calls.size() == 1 && calls.get(0).millis < PUNCTUAL_MILLIS;
  }

  private static Stream<Event> events(List<Child> nodes, String kind) {
    return nodes.stream()
        .flatMap(node -> node.stdout().stream())
        .filter(line -> line.startsWith(kind))
        .map(line -> line.split(" "))
        .map(words -> new Event(Long.parseLong(words[2]), Long.parseLong(words[3])));
  }

  private record Event(long period, long millis) {}
}
