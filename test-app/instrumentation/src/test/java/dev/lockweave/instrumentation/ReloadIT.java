package dev.lockweave.instrumentation;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReloadIT {
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String STOCK = "{method: '~Methods#reserve', name: stock, key: sku}";
  private static final String SAVE = "{method: '~Inheritance.Repository#save', name: save}";

  @Test
  void aSaveARenameAndASwappedLinkEachReachClassesThatAreLoaded() throws IOException {
    // The layout of a Kubernetes ConfigMap: a link through a link that is replaced.
    var volume = Leftovers.folder();
    var file = publish(volume, "first", APPS.rules());
    var link = Files.createSymbolicLink(volume.resolve("rules.yaml"), Path.of("..data/rules.yaml"));
    try (var app = APPS.jvm().agent(link).start()) {
      assertThat(app.ask("Methods.open") + app.ask("Inheritance.generic")).isEqualTo("[][][]");

      Files.writeString(file, APPS.rules(STOCK));
      app.awaitErrorLine("Added rule 'stock'");
      assertThat(app.ask("Methods.open")).isEqualTo("[stock:a]");

      Files.move(
          Files.writeString(volume.resolve("edited"), APPS.rules(STOCK, SAVE)), file, ATOMIC_MOVE);
      app.awaitErrorLine("Added rule 'save'");
      assertThat(app.ask("Methods.open") + app.ask("Inheritance.generic"))
          .isEqualTo("[stock:a][save][save]");

      publish(volume, "second", APPS.rules(SAVE));
      app.awaitErrorLine("Removed rule 'stock'");
      assertThat(app.ask("Methods.open") + app.ask("Inheritance.generic"))
          .isEqualTo("[][save][save]");
    }
  }

  private static Path publish(Path volume, String version, String rules) throws IOException {
    var file =
        Files.writeString(
            Files.createDirectory(volume.resolve(version)).resolve("rules.yaml"), rules);
    var link = Files.createSymbolicLink(volume.resolve("..next"), Path.of(version));
    Files.move(link, volume.resolve("..data"), ATOMIC_MOVE);
    return file;
  }

  @Test
  void aClassThatIsHalfLoadedDuringAReloadGetsTheNewRules() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules());
    try (var app = jvm.start()) {
      app.ask("ClassLoaders.beginSlowLoad");
      Files.writeString(
          jvm.rulesFile(), APPS.rules("{method: com.acme.secret.Vault#call, name: vault}"));
      app.awaitErrorLine("Added rule 'vault'");

      assertThat(app.ask("ClassLoaders.finishSlowLoad"))
          .isEqualTo("[vault][shut, vault][vault][vault]");
    }
  }

  @Test
  void aRefusedReloadKeepsTheLastGoodRules() throws IOException {
    var jvm = APPS.jvm().classPath(new GeneratedClasses().huge().folder).rules(APPS.rules(STOCK));
    var refusals = new LinkedHashMap<String, String>();
    refusals.put("rules: [", "lock-rules.yaml:1");
    refusals.put(APPS.rules(STOCK.replace("key: sku", "key: sku.length()")), "beside");
    refusals.put(APPS.rules(SAVE, "{method: '~Huge#run'}"), "Method too large");
    refusals.put(APPS.rules(SAVE, "{method: '~Unweavable.Native#transfer'}"), "is native");
    try (var app = jvm.start()) {
      assertThat(app.ask("Huge.run") + app.ask("Unweavable$Native.run")).isEqualTo("[]ran");
      app.ask("Inheritance.generic");
      for (var refusal : refusals.entrySet()) {
        Files.writeString(jvm.rulesFile(), refusal.getKey());
        app.awaitErrorLine(refusal.getValue());
        // A change of key is refused for its own lock alone, and any other mistake for the whole
        // file.
        boolean changesKey = refusal.getValue().equals("beside");
        app.awaitErrorLine(
            changesKey
                ? "the locks named above stay as they were"
                : "the last good rules stay in force");
        assertThat(app.ask("Methods.open") + app.ask("Inheritance.generic") + app.ask("Huge.run"))
            .isEqualTo("[stock:a][][][]");
      }
    }
  }

  @Test
  void aHeldLockIsReleasedAsItWasTakenAfterItsRuleHasGone() throws IOException {
    var jvm = APPS.jvm().rules(APPS.rules("{method: '~RunningCalls#waitUntilEnded', name: long}"));
    try (var app = jvm.start()) {
      assertThat(app.ask("RunningCalls.begin")).isEqualTo("[long]");
      Files.writeString(jvm.rulesFile(), "prefix: other\n" + APPS.rules());
      app.awaitErrorLine("Removed rule 'long'");
      app.awaitErrorLine("'prefix' needs a restart");
      assertThat(app.ask("RunningCalls.end")).isEqualTo("[long][]");
    }
  }

  @Test
  void anUnchangedRuleNeverLapsesWhileItsClassIsWovenAgain() throws IOException {
    var sell = "{method: '~RunningCalls#sell', wait: forever}";
    var jvm = APPS.jvm().rules(APPS.rules(sell));
    try (var app = jvm.start()) {
      app.ask("RunningCalls.startCallers");
      Files.writeString(jvm.rulesFile(), APPS.rules("{method: '~RunningCalls#unrelated'}", sell));
      app.awaitErrorLine("Reloaded");
      Files.writeString(jvm.rulesFile(), APPS.rules(sell));
      app.awaitErrorLine("Reloaded");
      assertThat(app.ask("RunningCalls.stopCallers")).isEqualTo("overlapped=false failures=0");
    }
    try (var control = APPS.jvm().start()) {
      control.ask("RunningCalls.startCallers");
      assertThat(control.ask("RunningCalls.stopCallers")).isEqualTo("overlapped=true failures=0");
    }
  }
}
