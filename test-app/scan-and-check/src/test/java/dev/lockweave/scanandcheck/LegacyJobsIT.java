package dev.lockweave.scanandcheck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.legacy.LegacyNode;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scans an application whose jobs are scheduled in Spring's XML, or by EJB timers. */
@Tag("all")
class LegacyJobsIT {
  private static final Path TEST_CLASSES =
      Project.file("test-app/scan-and-check/target/test-classes");

  @TempDir static Path folder;
  private static Path war;
  private static ScanDraft draft;

  private static ArchiveBuilder application() throws IOException {
    return new ArchiveBuilder()
        .folder("WEB-INF/classes/com/acme/legacy/", TEST_CLASSES.resolve("com/acme/legacy"))
        .folder("WEB-INF/", TEST_CLASSES.resolve("legacy"));
  }

  @BeforeAll
  static void scan() throws IOException {
    war = application().save(folder.resolve("legacy.war"));
    draft = new ScanDraft(war);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LegacyJobs#remind(    | window: 54m
          Mail#send(            | window: 108m
          Archive#compact(      | window: 324m
          OrderExport#execute(  | window: 54m
          StockExport#execute(  | window: 162m
          LegacyJobs#settle(    | window: 54m
          LegacyJobs#purge(     | window: 54m
          LegacyJobs#closeDay(  | window: 21h
          LegacyJobs#vacuum(    | window: 9m
          LegacyJobs#poll(      | window: 54s
          LegacyJobs#rotate(    | window: 270m
          Interval#expire(      | window: 27m
          Calendar#expire(      | window: 18m
          OldStyle#ejbTimeout(  | window: 108m
          """)
  void aJobRunsOnceAPeriod(String job, String window) {
    assertThat(draft.firstFinding(job)).contains("type: once\n", window + "\n");
  }

  @ParameterizedTest
  @CsvSource({"LegacyJobs#closeMonth(", "SometimesWeekly#expire("})
  void aJobWhosePeriodDoesNotShowIsOnlyKeptFromOverlapping(String job) {
    assertThat(draft.firstFinding(job)).contains("on-busy: skip").doesNotContain("    type: once");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Feed#fetch(               | scheduled in several places
          LegacyJobs#alsoAnnotated( | scheduled in several places
          LegacyJobs#refresh(       | every node must run it: cache
          LegacyJobs#connect(       | init-method
          LegacyJobs#load(          | @PostConstruct
          LegacyJobs#warmUp(        | a set number of times
          LegacyJobs#retired(       | No scheduler is given
          fromJndi#synchronize      | not among the scanned classes
          PerOrder#expire(          | may schedule it many times
          Mixed#expire(             | several timers
          Rearming#expire(          | fires only once
          Cancelling#expire(        | cancels
          """)
  void aJobThatARuleCouldHarmIsOnlyAComment(String job, String reason) {
    assertThat(draft.firstFinding(job))
        .contains("No rule is drafted", reason)
        .doesNotContain("- method");
  }

  @Test
  void theDraftPassesCheckWhichKnowsThePeriodsToo() throws IOException {
    assertThat(ScanDraft.check(draft.text, war).awaitSuccess().stdout())
        .endsWith("0 problem(s), 0 warning(s).");
    String tooLong = draft.text.replaceAll("window: (54s|27m)", "window: 1h");
    assertThat(ScanDraft.check(tooLong, war).stdout())
        .filteredOn(line -> line.contains("runs would be missed"))
        .hasSize(2);
  }

  @Test
  void enforcedEachJobRunsOnOneNodeAndNothingElseIsSkipped() {
    Map<String, Long> expected =
        new HashMap<>(ScanDraft.runsOnTwoNodes(Jvm.main(LegacyNode.class)));
    assertThat(expected).containsKeys("fetch", "refresh", "connect", "load", "warmUp");
    for (String job :
        List.of("remind", "send", "OrderExport", "StockExport", "settle", "purge audit")) {
      assertThat(expected.put(job, 1L)).as(job).isEqualTo(2);
    }

    try (RedisServer redis = RedisServer.start()) {
      assertThat(ScanDraft.runsOnTwoNodes(Jvm.main(LegacyNode.class).rules(draft.enforced(redis))))
          .containsExactlyInAnyOrderEntriesOf(expected);
    }
  }

  @Test
  void brokenXmlIsReportedAndNoEntityIsReadFromOutside() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret.txt"), "hunter2");
    String beans = "<beans xmlns='http://www.springframework.org/schema/beans'>";
    String entity =
        """
        <!DOCTYPE beans [<!ENTITY secret SYSTEM '%s'>]>%s
          <bean class='org.springframework.scheduling.quartz.CronTriggerBean'>
            <property name='jobDetail' ref='closeDayJob'/>
            <property name='cronExpression'><value>&secret;</value></property>
          </bean>
          <bean class='org.springframework.scheduling.quartz.CronTriggerBean'>
            <property name='jobDetail'>
              <bean class='org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean'>
                <property name='targetObject' ref='unknown'/>
                <property name='targetMethod'><value>run&secret;</value></property>
              </bean>
            </property>
          </bean>
        </beans>
        """
            .formatted(secret.toUri(), beans);
    Path broken =
        application()
            .file("entity.xml", entity.getBytes(UTF_8))
            .file("broken.xml", (beans + "<task:scheduled").getBytes(UTF_8))
            .save(folder.resolve("broken.war"));

    var scan = Jvm.command("scan", broken).run();

    assertThat(scan.awaitExit()).isEqualTo(1);
    assertThat(scan.stderr()).hasSize(2).last().asString().contains("broken.xml");
    assertThat(String.join("\n", scan.stdout()))
        .contains("LegacyJobs#remind(", "unknown#run")
        .doesNotContain("hunter2");
  }
}
