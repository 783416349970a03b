package dev.lockweave.scanandcheck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.acme.jobs.QuartzJobs;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;
import org.quartz.Job;

class ScanIT {
  @TempDir static Path folder;
  private static Path war;
  private static String draft;

  @BeforeAll
  static void scanTheWar() throws IOException {
    war = ArchiveBuilder.billingApplication("WEB-INF").save(folder.resolve("billing.war"));
    draft = scan(war);
  }

  @Test
  void methodsThatShareAMonitorShareAName() {
    assertThat(rule("closeMonth"))
        .contains("A synchronized method on this", "void closeMonth(int month)")
        .endsWith(
            """
              - method: com.acme.billing.Billing#closeMonth(int)
                name: com.acme.billing.Billing
                wait: forever
                mode: observe\
            """);
    assertThat(rule("reopenMonth"))
        .contains("A synchronized block", "name: com.acme.billing.Billing\n");
    assertThat(rule("nextNumber")).contains("name: com.acme.billing.Billing.class\n");
  }

  @Test
  void aKeyIsSuggestedOnlyWhereTheCodeShowsOne() {
    assertThat(rule("charge"))
        .contains("Lock.lock()", "Billing.customerLocks", "key: invoice.customerId\n");
    assertThat(rule("refund")).contains("name: string.refund\n", "key: [region, number]\n");
    assertThat(rule("remind")).contains("key: email\n");
    assertThat(rule("archive")).contains("shows no key").doesNotContain("key:");
    assertThat(rule("audit")).contains("shows no key").doesNotContain("key:");
  }

  @Test
  void readWriteLocksAndSemaphoresKeepTheirTypes() {
    assertThat(rule("rate")).contains("Billing.ratesLock\n", "type: read\n");
    assertThat(rule("setRate")).contains("Billing.ratesLock\n", "type: write\n");
    assertThat(rule("print")).contains("type: semaphore\n", "permits: 3\n");
  }

  @Test
  void stateInMemoryIsWarnedOfButTheLocksThemselvesAreNot() {
    assertThat(rule("nextNumber")).contains("WARNING", "in memory", "lastNumber");
    assertThat(rule("setRate")).contains("WARNING", "rates");
    assertThat(rule("charge") + rule("closeMonth")).doesNotContain("WARNING");
  }

  @Test
  void whatNoRuleWouldHelpIsOnlyAComment() {
    assertThat(rule("awaitPayment")).contains("No rule is drafted").doesNotContain("- method");
    assertThat(rule("tryEnter")).contains("answer of its own").doesNotContain("- method");
    assertThat(rule("lambda$later$1")).contains("in a lambda").doesNotContain("- method");
  }

  @Test
  void locksThatGuardMemoryComeLastWithAllTheirMethods() {
    assertThat(draft.split("Every lock from here on guards state in memory"))
        .satisfiesExactly(
            first -> assertThat(first).contains("#closeMonth(", "#charge(", "#nightly("),
            last -> assertThat(last).contains("#nextNumber(", "Vault#drop(", "Vault#count("));
  }

  @Test
  void aMethodThatKeepsItsLockIsWarnedOfAndObjectsOwnMethodsGetNoRule() {
    assertThat(rule("enter")).contains("WARNING: It seems to return with the lock held");
    assertThat(rule("charge") + rule("print") + rule("rate")).doesNotContain("lock held");
    assertThat(rule("toString")).contains("No rule is drafted").doesNotContain("- method");
  }

  @Test
  void modulesInTheApplicationsOwnPackagesAreScannedWhereverTheyAre() throws IOException {
    Path boot =
        withModule("BOOT-INF", "core-1.0.jar")
            .file("BOOT-INF/classes/com/acme/jobs/QuartzJobs.class", bytesOf(QuartzJobs.class))
            .file("BOOT-INF/lib/broken.jar", new byte[3])
            .save(folder.resolve("quartz-demo.jar"));

    assertThat(scan(boot))
        .contains("#closeMonth(", "lib/quartz.jar")
        .doesNotContain("core-1.0.jar", "method: org.quartz");
  }

  @Test
  void withNoClassOutsideItsModulesTheyAreKnownByNameOrElseSuggested() throws IOException {
    ArchiveBuilder modules = withModule("WEB-INF", "shop-core.jar");
    Child unrelated = Jvm.command("scan", modules.save(folder.resolve("ROOT.war"))).run();

    assertThat(scan(modules.save(folder.resolve("shop-1.0.war")))).contains("#closeMonth(");
    assertThat(unrelated.awaitExit()).isEqualTo(1);
    assertThat(unrelated.stderr())
        .singleElement()
        .asString()
        .contains("packages: com.acme.billing");
  }

  @Test
  void anEmptyDraftSuggestsThePackagesOfWhatWasLeftOut() throws IOException {
    Path boot =
        withModule("BOOT-INF", "core.jar")
            .file(
                "BOOT-INF/classes/org/opentest4j/TestAbortedException.class",
                bytesOf(TestAbortedException.class))
            .save(folder.resolve("launcher.jar"));

    assertThat(scan(boot)).contains("rules: []", "packages: com.acme.billing");
  }

  private static ArchiveBuilder withModule(String root, String name) throws IOException {
    return new ArchiveBuilder()
        .file(root + "/lib/quartz.jar", Files.readAllBytes(Project.locationOf(Job.class)))
        .file(
            root + "/lib/" + name, new ArchiveBuilder().folder("", ArchiveBuilder.CLASSES).bytes());
  }

  private static byte[] bytesOf(Class<?> type) throws IOException {
    try (var in = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      return in.readAllBytes();
    }
  }

  @Test
  void aJobRunsOnceAPeriodWhereItsPeriodShows() {
    assertThat(rule("dunning")).contains("fixedRate=10", "type: once\n", "window: 9m\n");
    assertThat(rule("nightly")).contains("window: 21h\n");
    assertThat(rule("run")).contains("TimerTask", "Jobs$Sweep#run()", "window: 1800ms\n");
    assertThat(rule("poll")).contains("wait: 0\n", "on-busy: skip\n");
    assertThat(rule("execute")).contains("Quartz", "context.scheduledFireTime.time");
  }

  @Test
  void lock4jIsAdoptedAsInItsTestedExample() throws IOException {
    assertThat(rule("settle"))
        .contains("- annotation: com.baomidou.lock.annotation.Lock4j", exactKeyOf("lock4j"));
  }

  @Test
  void anAnnotationWhoseAspectTakesNoLockIsOnlyAComment() {
    for (String method : List.of("move", "hold", "submit")) {
      assertThat(rule(method)).contains("its keys are not known").doesNotContain("- annotation");
    }
  }

  private static String exactKeyOf(String example) throws IOException {
    String yaml =
        Files.readString(Project.file("agent-config-examples/adopt-" + example + ".yaml"));
    String key = yaml.replaceAll("(?s).*exact-key: (>-\\s+)?\"?(.*?)\"?\n    \\w.*", "$2");
    return "exact-key: \"" + key.replaceAll("\\{\n *", "{").replaceAll("\n *", " ") + "\"";
  }

  @Test
  void theDraftOnlyObservesAndPassesCheck() throws IOException {
    Path rules = Files.writeString(folder.resolve("draft.yaml"), draft);
    Child check = Jvm.command("check", "--rules", rules, war).run().awaitSuccess();

    assertThat(draft.split("mode: .*observe", -1)).hasSameSizeAs(draft.split("\n  - ", -1));
    assertThat(String.join("\n", check.stdout()))
        .contains("lockweave:com.acme.billing.Billing.customerLocks:<invoice.customerId>")
        .contains("Payments#settle(Invoice) -> lock4j:")
        .doesNotContain(", off");
  }

  @Test
  void everyPackagingGivesTheSameRules() throws IOException {
    byte[] script = "#!/bin/sh\nexec java -jar \"$0\"\n".getBytes(UTF_8);
    byte[] boot = ArchiveBuilder.billingApplication("BOOT-INF").bytes();
    Path executable = folder.resolve("boot.jar");
    Files.write(
        executable, ByteBuffer.allocate(script.length + boot.length).put(script).put(boot).array());
    Path ear =
        new ArchiveBuilder()
            .file("billing.war", Files.readAllBytes(war))
            .save(folder.resolve("a.ear"));

    for (Path application : List.of(executable, ear, ArchiveBuilder.CLASSES)) {
      assertThat(scan(application)).endsWith(draft.substring(draft.indexOf("store:")));
    }
  }

  @Test
  void librariesAreLeftOutUnlessAskedFor() throws IOException {
    String all = scan("--libraries", war);

    assertThat(draft).contains("WEB-INF/lib/quartz.jar").doesNotContain("method: org.quartz");
    assertThat(all).contains("method: org.quartz.simpl.RAMJobStore#", "method: com.acme");
    assertThat(scan("--package", "org.quartz.simpl", war))
        .contains("RAMJobStore")
        .doesNotContain("com.acme");
    Jvm.command("check", "--rules", Files.writeString(folder.resolve("all.yaml"), all), war)
        .run()
        .awaitSuccess();
  }

  @Test
  void librariesMergedIntoOneJarAreLeftOutToo() throws IOException {
    Path jar =
        new ArchiveBuilder()
            .file("META-INF/MANIFEST.MF", "Main-Class: com.acme.Main\n".getBytes(UTF_8))
            .file("META-INF/maven/com.acme/billing/pom.properties", new byte[0])
            .file("META-INF/maven/org.other/lib/pom.properties", new byte[0])
            .file("org/other/NeverRead.class", new byte[0])
            .folder("", ArchiveBuilder.CLASSES)
            .save(folder.resolve("shaded.jar"));

    assertThat(scan(jar)).contains("outside com.acme.*", "#closeMonth");
  }

  @Test
  void newerCodeWithoutArgumentNamesGetsKeysByPosition() {
    Path classes = ArchiveBuilder.billingCompiledWith(folder.resolve("stripped"), "-g:none");

    assertThat(scan("--json", classes))
        .contains(
            "\"string.refund\",\"key\":[\"args[0]\",\"args[1]\"]",
            "\"key\":\"args[1].customerId\"");
  }

  @Test
  void aBrokenClassIsReportedAndTheRestIsDrafted() throws IOException {
    Path jar =
        ArchiveBuilder.billingApplication("WEB-INF")
            .file(
                "WEB-INF/classes/com/acme/Sealed.class", "encrypted by its vendor".getBytes(UTF_8))
            .save(folder.resolve("sealed.war"));
    Child scan = Jvm.command("scan", jar).run();

    assertThat(scan.awaitExit()).isEqualTo(1);
    assertThat(scan.stdout().toString()).contains("#closeMonth");
    assertThat(scan.stderr().toString()).contains("com.acme.Sealed", "not a valid class");
  }

  @Test
  void aBrokenArchiveOrOnePastALimitIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(war);
    byte[] nested = whole;
    for (int depth = 0; depth < 4; depth++) {
      nested = new ArchiveBuilder().file("inner.jar", nested).bytes();
    }

    assertThat(scanError(Arrays.copyOf(whole, whole.length / 2))).contains("it is broken");
    assertThat(scanError(nested)).contains("nest 4 deep");
    assertThat(scanError(withFalseSize("inner.jar", 3L << 30))).contains("more than 2 GB");
    assertThat(scanError(withFalseSize("A.class", 33 << 20))).contains("32 MB");
    assertThat(scanError(withFalseSize("inner.jar", 10))).contains("stated size");
  }

  /** An archive whose directory misstates the unpacked size of its one entry. */
  private static byte[] withFalseSize(String name, long size) throws IOException {
    ByteBuffer zip = ByteBuffer.wrap(new ArchiveBuilder().file(name, new byte[1 << 20]).bytes());
    int directory = zip.order(ByteOrder.LITTLE_ENDIAN).getInt(zip.limit() - 6);
    return zip.putInt(directory + 24, (int) size).array();
  }

  private static String scanError(byte[] archive) throws IOException {
    Child scan = Jvm.command("scan", Files.write(folder.resolve("bad.jar"), archive)).run();
    assertThat(scan.awaitExit()).isEqualTo(1);
    assertThat(scan.stdout()).isEmpty();
    assertThat(scan.stderr())
        .singleElement()
        .asString()
        .startsWith(folder.resolve("bad.jar").toString());
    return scan.stderr().get(0);
  }

  private static String scan(Object... arguments) {
    Child scan = Jvm.command("scan").args(arguments).run().awaitSuccess();
    assertThat(scan.stderr()).isEmpty();
    return String.join("\n", scan.stdout());
  }

  /** The comments and fields for one method. */
  private static String rule(String method) {
    List<String> found =
        Arrays.stream(draft.split("\n\n"))
            .filter(text -> text.contains("#" + method + "("))
            .toList();
    assertThat(found).as("%s in %s", method, draft).hasSize(1);
    return found.get(0);
  }
}
