package dev.lockweave.weaving;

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
  @RegisterExtension static final Theatre THEATRE = new Theatre();

  private static final String STOCK = "{method: '~Shapes#reserve', name: stock, key: sku}";
  private static final String SAVE = "{method: '~Heirs.Repository#save', name: save}";

  @Test
  void aSaveARenameAndASwappedLinkEachReachClassesThatAreLoaded() throws IOException {
    // The layout of a Kubernetes ConfigMap: a link through a link that is replaced.
    var volume = Leftovers.folder();
    var file = publish(volume, "first", THEATRE.rules());
    var link = Files.createSymbolicLink(volume.resolve("rules.yaml"), Path.of("..data/rules.yaml"));
    try (var app = THEATRE.stage().agent(link).start()) {
      assertThat(app.ask("Shapes.open") + app.ask("Heirs.generic")).isEqualTo("[][][]");

      Files.writeString(file, THEATRE.rules(STOCK));
      app.awaitErrorLine("Added rule 'stock'");
      assertThat(app.ask("Shapes.open")).isEqualTo("[stock:a]");

      Files.move(
          Files.writeString(volume.resolve("edited"), THEATRE.rules(STOCK, SAVE)),
          file,
          ATOMIC_MOVE);
      app.awaitErrorLine("Added rule 'save'");
      assertThat(app.ask("Shapes.open") + app.ask("Heirs.generic"))
          .isEqualTo("[stock:a][save][save]");

      publish(volume, "second", THEATRE.rules(SAVE));
      app.awaitErrorLine("Removed rule 'stock'");
      assertThat(app.ask("Shapes.open") + app.ask("Heirs.generic")).isEqualTo("[][save][save]");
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
  void aRefusedReloadKeepsTheLastGoodRules() throws IOException {
    var jvm = THEATRE.stage().classPath(new ClassFiles().huge().folder).rules(THEATRE.rules(STOCK));
    var refusals = new LinkedHashMap<String, String>();
    refusals.put("rules: [", "lock-rules.yaml:1");
    refusals.put(THEATRE.rules(STOCK.replace("key: sku", "key: sku.length()")), "beside");
    refusals.put(THEATRE.rules(SAVE, "{method: '~Huge#run'}"), "Method too large");
    refusals.put(THEATRE.rules(SAVE, "{method: '~Unfit.Native#transfer'}"), "is native");
    try (var app = jvm.start()) {
      assertThat(app.ask("Huge.run") + app.ask("Unfit$Native.run")).isEqualTo("[]ran");
      app.ask("Heirs.generic");
      for (var refusal : refusals.entrySet()) {
        Files.writeString(jvm.rulesFile(), refusal.getKey());
        app.awaitErrorLine(refusal.getValue());
        app.awaitErrorLine("the last good rules stay in force");
        assertThat(app.ask("Shapes.open") + app.ask("Heirs.generic") + app.ask("Huge.run"))
            .isEqualTo("[stock:a][][][]");
      }
    }
  }

  @Test
  void aHeldLockIsReleasedAsItWasTakenAfterItsRuleHasGone() throws IOException {
    var jvm = THEATRE.stage().rules(THEATRE.rules("{method: '~Traffic#linger', name: long}"));
    try (var app = jvm.start()) {
      assertThat(app.ask("Traffic.begin")).isEqualTo("[long]");
      Files.writeString(jvm.rulesFile(), "prefix: other\n" + THEATRE.rules());
      app.awaitErrorLine("Removed rule 'long'");
      app.awaitErrorLine("'prefix' needs a restart");
      assertThat(app.ask("Traffic.end")).isEqualTo("[long][]");
    }
  }

  @Test
  void anUnchangedRuleNeverLapsesWhileItsClassIsWovenAgain() throws IOException {
    var sell = "{method: '~Traffic#sell', wait: forever}";
    var jvm = THEATRE.stage().rules(THEATRE.rules(sell));
    try (var app = jvm.start()) {
      app.ask("Traffic.rush");
      Files.writeString(jvm.rulesFile(), THEATRE.rules("{method: '~Traffic#beside'}", sell));
      app.awaitErrorLine("Reloaded");
      Files.writeString(jvm.rulesFile(), THEATRE.rules(sell));
      app.awaitErrorLine("Reloaded");
      assertThat(app.ask("Traffic.rest")).isEqualTo("overlapped=false failures=0");
    }
    try (var control = THEATRE.stage().start()) {
      control.ask("Traffic.rush");
      assertThat(control.ask("Traffic.rest")).isEqualTo("overlapped=true failures=0");
    }
  }
}
