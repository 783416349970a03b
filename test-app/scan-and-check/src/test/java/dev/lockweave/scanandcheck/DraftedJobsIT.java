package dev.lockweave.scanandcheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.jobs.Inventory;
import com.acme.jobs.JobsNode;
import dev.lockweave.LockBusyException;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.Job;

/** Scans an application's jobs and singletons, and enforces the whole draft on two nodes. */
class DraftedJobsIT {
  private static final Path TEST_CLASSES =
      Project.file("test-app/scan-and-check/target/test-classes");

  @AutoClose private static final RedisServer REDIS = RedisServer.start();
  @TempDir static Path folder;
  private static Path jar;
  private static ScanDraft draft;

  @BeforeAll
  static void scan() throws IOException {
    jar =
        new ArchiveBuilder()
            .folder("BOOT-INF/classes/com/acme/jobs/", TEST_CLASSES.resolve("com/acme/jobs"))
            .folder("BOOT-INF/classes/", TEST_CLASSES.resolve("jobs"))
            .file("BOOT-INF/lib/quartz.jar", Files.readAllBytes(Project.locationOf(Job.class)))
            .save(folder.resolve("jobs.jar"));
    draft = new ScanDraft(jar);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SpringJobs#poll(            | window: 54m
          SpringJobs#hourly(          | window: 54m
          SpringJobs#composed(        | window: 108m
          SpringJobs#byDefault(       | window: 4500ms
          SpringJobs#byProfile(       | window: 9m
          SpringJobs#twiceADay(       | window: 27m
          ExecutorJobs#start()/lambda1 | window: 54m
          ExecutorJobs#start()/lambda2 | window: 108m
          ExecutorJobs#start()/lambda3 | window: 216m
          ExecutorJobs$1#run(         | window: 162m
          ExecutorJobs$Rotation#run(  | window: 270m
          ExecutorJobs#startOn(       | window: 54m
          Timers#everyFiveSeconds(    | window: 4500ms
          Timers#atMidnight(          | window: 4500ms
          Timers#onWorkdays(          | window: 108m
          """)
  void aJobRunsOnceAPeriod(String job, String window) {
    assertThat(draft.firstFinding(job)).contains("type: once\n", window + "\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SpringJobs#refreshCache(   | every node must run it: cache
          SpringJobs#export(         | SpringJobs#exportNow calls it too
          SpringJobs#switchedOff(    | switched off
          SpringJobs#mixedSchedules( | several schedules
          SpringJobs#underShedLock(  | which ShedLock guards
          ExecutorJobs#openSession(  | may schedule it many times
          """)
  void aJobThatARuleWouldNotHelpIsOnlyAComment(String job, String reason) {
    assertThat(draft.firstFinding(job))
        .contains("No rule is drafted", reason)
        .doesNotContain("- method");
  }

  @Test
  void oneShotTasksAndBeansThatLockForThemselvesAreLeftOut() {
    assertThat(draft.text).doesNotContain("ExecutorJobs$2", "ExecutorJobs$3", "unmanaged");
  }

  @Test
  void theDraftPassesCheckWhichKnowsThePeriodsToo() throws IOException {
    assertThat(ScanDraft.check(draft.text, jar).awaitSuccess().stdout())
        .anyMatch(
            line ->
                line.endsWith(
                    ".running:<context.jobDetail.key.group>:<context.jobDetail.key.name>"))
        .endsWith("0 problem(s), 0 warning(s).");
    assertThat(
            ScanDraft.check(draft.text.replaceAll("window: (54m|4500ms)", "window: 1h"), jar)
                .stdout())
        .filteredOn(line -> line.contains("runs would be missed"))
        .hasSize(7);
  }

  @Test
  void enforcedEachJobRunsOnOneNodeAndNothingElseIsSkipped() {
    long start = System.currentTimeMillis() - 10_000;
    Map<String, Long> without = ScanDraft.runsOnTwoNodes(Jvm.main(JobsNode.class).args(start));
    Map<String, Long> with =
        ScanDraft.runsOnTwoNodes(Jvm.main(JobsNode.class).args(start).rules(draft.enforced(REDIS)));

    Map<String, Long> expected = new HashMap<>();
    Stream.of(
            "poll",
            "hourly",
            "composed",
            "lambda",
            "anonymous",
            "throughHelper",
            "timerTask",
            "cronTrigger",
            "sweep")
        .forEach(job -> expected.put(job, 1L));
    for (String job : List.of("invoices", "reminders", "reports")) {
      IntStream.range(0, 4)
          .forEach(i -> expected.put("quartz DEFAULT." + job + " " + (start + i * 1000), 1L));
    }
    expected.keySet().forEach(job -> assertThat(without.get(job)).as(job).isGreaterThan(1));
    // Each node also calls this one directly.
    expected.put("sweep", 3L);
    Stream.of("refreshCache", "export", "heartbeat a", "heartbeat b", "done")
        .forEach(job -> expected.put(job, 2L));
    IntStream.range(0, 200).forEach(row -> expected.put("audit " + row, 2L));
    assertThat(with).containsExactlyInAnyOrderEntriesOf(expected);
  }

  @Test
  void enforcedASingletonKeepsItsReadAndWriteLocksAcrossNodes() {
    assertThat(draft.firstFinding("Inventory#count(")).contains("type: read\n", "wait: 0ms\n");
    Jvm locked =
        Jvm.main(Inventory.class).classPath(LockBusyException.class).rules(draft.enforced(REDIS));
    try (Child holder = locked.start();
        Child other = locked.start();
        Child withoutAgent = Jvm.main(Inventory.class).start()) {
      assertThat(other.ask("call reserveIfAny")).isEqualTo("ran");
      assertThat(holder.ask("hold count")).isEqualTo("inside");
      assertThat(other.ask("call count")).isEqualTo("ran");
      assertThat(other.ask("call reserve")).isEqualTo("LockBusyException");
      assertThat(holder.ask("leave")).isEqualTo("ran");

      assertThat(holder.ask("hold reserve")).isEqualTo("inside");
      assertThat(other.ask("call count")).isEqualTo("LockBusyException");
      assertThat(other.ask("call reserve")).isEqualTo("LockBusyException");
      assertThat(withoutAgent.ask("call reserve")).isEqualTo("ran");
      assertThat(holder.ask("leave")).isEqualTo("ran");
    }
  }
}
