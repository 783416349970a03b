package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.weaving.BootPath;
import com.acme.weaving.HeldLocks;
import com.acme.weaving.UnseenClasses;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Class loads that meet another agent, a reload or a detach. */
@Tag("all")
class ClassLoadingIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  @Test
  void aClassThatAnotherAgentLoadsWhileItLooksAtOneOfOursIsLocked() throws IOException {
    var rules = APPS.rules("{method: '~Methods#reserve', name: stock, key: sku}");
    try (var app = APPS.jvm().options("-javaagent:" + otherAgent()).rules(rules).start()) {
      assertThat(app.ask("UnseenClasses.loadedByAnotherAgent")).isEqualTo("[unseen]");
      assertNoErrorAtExit(app);
    }
  }

  @Test
  void aReloadWaitsForAClassThatIsAboutToBecomeVisible() throws IOException {
    var jvm = APPS.jvm().on(Jdk.JAVA_8).rules(APPS.rules());
    try (var app = jvm.start()) {
      assertThat(app.ask("UnseenClasses.beginStalledLoad")).isEqualTo("stalled");
      Files.writeString(
          jvm.rulesFile(), APPS.rules("{method: '~UnseenClasses.Plain#run', name: stalled}"));
      await()
          .atMost(Child.PATIENCE)
          .until(
              () ->
                  app.ask("UnseenClasses.isReloadWaiting").equals("true")
                      || app.stderr().stream().anyMatch(line -> line.contains("Added rule")));

      app.ask("UnseenClasses.finishStalledLoad");
      app.awaitErrorLine("Added rule 'stalled'");

      assertThat(app.ask("UnseenClasses.callStalledClass")).isEqualTo("[stalled]");
      assertNoErrorAtExit(app);
    }
  }

  /** The agent gives such a class an initializer, and the JVM lets nobody remove a member. */
  @Test
  void aSubclassThatWaitedForItsSuperclassCanBeWovenAgainAfterADetach() throws IOException {
    var pay = "{method: '~Inheritance.Payments#pay', name: pay, key: 'args[0]'}";
    try (var app = APPS.jvm().rules(APPS.rules(pay)).start()) {
      assertThat(app.ask("LateSubclasses.madeByFactory")).isEqualTo("[pay:a][]");
      Jvm.command("detach", app.pid()).run().awaitSuccess();
      assertThat(app.ask("LateSubclasses.madeByFactory")).isEqualTo("[][]");

      var rules = APPS.save(pay, "{method: '~LateSubclasses.BankCard#refund', name: refund}");
      Jvm.command("attach", app.pid(), "--rules", rules).run().awaitSuccess();

      assertThat(app.ask("LateSubclasses.madeByFactory")).isEqualTo("[pay:a][]");
      assertThat(app.ask("LateSubclasses$BankCard.refund")).isEqualTo("[refund]");
      assertNoErrorAtExit(app);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aClassOfTheBootPathThatALoaderUsesWhileTheAgentAsksItForAResourceIsLocked(Jdk jdk)
      throws IOException {
    var folder = Leftovers.folder();
    for (var type : List.of(HeldLocks.class, BootPath.Named.class, BootPath.Task.class)) {
      var file = folder.resolve(fileName(type));
      Files.createDirectories(file.getParent());
      Files.write(file, classFile(type));
    }
    var jar = Leftovers.folder().resolve("boot.jar");
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (var type :
          List.of(BootPath.Annotated.class, BootPath.Implementation.class, BootPath.Base.class)) {
        out.putNextEntry(new JarEntry(fileName(type)));
        out.write(classFile(type));
      }
    }
    var rules = APPS.rules("{method: ['~BootPath.Named#run', '~BootPath.Task#run'], name: boot}");
    var path = "-Xbootclasspath/a:" + folder + File.pathSeparator + jar;

    try (var app = APPS.jvm().on(jdk).options(path).rules(rules).start()) {
      assertThat(app.ask("BootPath.usedByLoader")).isEqualTo("[boot][annotated][boot][][boot]");
      assertThat(app.ask("BootPath.isOnBootPath")).isEqualTo("true");
      assertNoErrorAtExit(app);
    }
  }

  /** Java 8 leaves the names out of the class file that it hands to a retransformation. */
  @Test
  void aClassThatItsLoaderHasNoFileForKeepsItsParameterNamesInAReload() throws IOException {
    var jvm = APPS.jvm().on(Jdk.JAVA_8).rules(APPS.rules());
    try (var app = jvm.start()) {
      assertThat(app.ask("ClassLoaders.longLived")).startsWith("[][shut]");
      Files.writeString(
          jvm.rulesFile(),
          APPS.rules("{method: 'com.acme.secret.Vault#open', name: open, key: code}"));
      app.awaitErrorLine("Reloaded");

      assertThat(app.ask("ClassLoaders.longLived")).startsWith("[open:a]");
      assertThat(app.ask("ClassLoaders.parameterNameWithoutResources")).isEqualTo("code");
    }
  }

  private static String fileName(Class<?> type) {
    return type.getName().replace('.', '/') + ".class";
  }

  private static byte[] classFile(Class<?> type) throws IOException {
    try (var in = type.getClassLoader().getResourceAsStream(fileName(type))) {
      return in.readAllBytes();
    }
  }

  private static void assertNoErrorAtExit(Child app) {
    app.closeInput().awaitSuccess();
    assertThat(app.stderr()).noneMatch(line -> line.contains("ERROR"));
  }

  /** Only a manifest: its class is on the application's class path. */
  private static Path otherAgent() throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", UnseenClasses.class.getName());
    var jar = Leftovers.folder().resolve("other-agent.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }
}
