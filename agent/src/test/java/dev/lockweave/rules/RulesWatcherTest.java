package dev.lockweave.rules;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.host.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesWatcherTest {
  private static final String ONE = "store: local\nrules:\n- method: a.B#one\n";
  private static final String TWO = ONE.replace("one", "two");

  private final List<String> log = new CopyOnWriteArrayList<>();
  private final List<Settings> applied = new ArrayList<>();
  @TempDir Path folder;
  private Path file;
  private RulesWatcher watcher;

  @BeforeEach
  void watch() throws IOException {
    Log.to(log::add);
    file = Files.writeString(folder.resolve("lock-rules.yaml"), ONE);
    watcher = new RulesWatcher(RulesFile.read(file), SampleRules.NO_CLASSES, applied::add);
  }

  @AfterEach
  void restoreTheLog() {
    Log.toStandardError();
  }

  @Test
  void aSaveIsAppliedOnceEvenWithTheSameSizeAndTime() throws IOException {
    pollFor(Duration.ofSeconds(5));
    assertThat(applied).isEmpty();

    FileTime before = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.writeString(file, TWO), before);
    pollFor(Duration.ofSeconds(1));
    assertThat(appliedNames()).containsExactly("a.B#two");

    pollFor(Duration.ofSeconds(5));
    assertThat(applied).hasSize(1);
    assertThat(log.toString()).contains("Removed rule 'a.B#one'", "Added rule 'a.B#two'");
  }

  @ParameterizedTest
  @CsvSource({"1, 1, Reloaded", "100, 0, keeps running out of memory"})
  void aSaveThatMeetsAFullHeapIsTriedAgainAFewTimes(int failures, int applies, String logged)
      throws IOException {
    var attempts = new AtomicInteger();
    watcher =
        new RulesWatcher(
            RulesFile.read(file),
            SampleRules.NO_CLASSES,
            settings -> {
              if (attempts.incrementAndGet() <= failures) {
                throw new OutOfMemoryError();
              }
              applied.add(settings);
            });
    Files.writeString(file, TWO);
    pollFor(Duration.ofMinutes(1));

    assertThat(applied).hasSize(applies);
    assertThat(attempts).hasValueLessThan(5);
    assertThat(log.toString()).contains(logged);
  }

  @Test
  void anEditorsRenameIsFollowedWithoutComplaintAboutTheGap() throws IOException {
    Files.move(file, folder.resolve("backup"));
    watcher.poll();
    Files.move(Files.writeString(folder.resolve("temporary"), TWO), file);
    pollFor(Duration.ofSeconds(1));

    assertThat(appliedNames()).containsExactly("a.B#two");
    assertThat(log.toString()).doesNotContain("Did not reload");
  }

  @Test
  void aConfigMapsSwappedLinkIsFollowed() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("..1")).resolve("r.yaml"), ONE);
    Files.writeString(Files.createDirectory(folder.resolve("..2")).resolve("r.yaml"), TWO);
    Path data = Files.createSymbolicLink(folder.resolve("..data"), Path.of("..1"));
    Path link = Files.createSymbolicLink(folder.resolve("r.yaml"), Path.of("..data/r.yaml"));
    watcher = new RulesWatcher(RulesFile.read(link), SampleRules.NO_CLASSES, applied::add);

    Files.move(
        Files.createSymbolicLink(folder.resolve("..new"), Path.of("..2")), data, ATOMIC_MOVE);
    pollFor(Duration.ofSeconds(1));

    assertThat(appliedNames()).containsExactly("a.B#two");
  }

  @Test
  void aFileThatIsStillBeingWrittenIsLeftAlone() throws IOException {
    String text = "store: local\nrules:\n";
    for (int i = 0; i < 5; i++) {
      text += "- method: a.B#m" + i + "\n";
      Files.writeString(file, text);
      pollFor(Duration.ofMillis(750));
    }
    assertThat(applied).isEmpty();

    watcher.poll();
    assertThat(appliedNames()).hasSize(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                             | The file is empty
          store: local;rules:;                           | rules: []
          store: local;rules:;- method: a.B#on           | stops mid-line
          store: local;rules:;- metod: a.B#one;          | lock-rules.yaml:3: Unknown field
          """)
  void aBadSaveKeepsTheLastGoodRulesAndSaysWhyOnce(String lines, String why) throws IOException {
    Files.writeString(file, lines.replace(';', '\n'));
    pollFor(Duration.ofSeconds(5));
    assertThat(applied).isEmpty();
    assertThat(log).filteredOn(line -> line.contains(why)).hasSize(1);

    Files.writeString(file, ONE + "- method: a.B#two\n");
    pollFor(Duration.ofSeconds(1));
    assertThat(appliedNames()).containsExactly("a.B#one", "a.B#two");
  }

  @Test
  void theSafePartOfASaveIsAppliedAndTheLogNamesTheRest() throws IOException {
    Files.writeString(file, ONE + "  key: a\n- method: a.B#two\n");
    pollFor(Duration.ofSeconds(5));

    assertThat(appliedNames()).containsExactly("a.B#one", "a.B#two");
    assertThat(applied.get(0).rules.get(0).key).isEmpty();
    assertThat(log)
        .filteredOn(line -> line.contains("'a.B#one' would be keyed differently"))
        .hasSize(1);
    assertThat(log.toString()).contains("Added rule 'a.B#two'", "Applied only part of");
  }

  @Test
  void aDeletedFileKeepsTheRulesAndAnEmptyListRemovesThem() throws IOException {
    Files.delete(file);
    pollFor(Duration.ofSeconds(5));
    assertThat(log).filteredOn(line -> line.contains("There is no file")).hasSize(1);

    Files.writeString(file, "store: local\nprefix: shop\nrules: []\n");
    pollFor(Duration.ofSeconds(1));
    assertThat(applied).singleElement().extracting("rules").isEqualTo(List.of());
    assertThat(log.toString()).contains("'prefix' needs a restart");
  }

  @Test
  void aReloadThatTheWeaverRefusesIsNotReportedAsDone() throws IOException {
    watcher =
        new RulesWatcher(
            RulesFile.read(file),
            SampleRules.NO_CLASSES,
            settings -> {
              throw new IllegalStateException("a.B cannot be woven");
            });
    Files.writeString(file, TWO);
    pollFor(Duration.ofSeconds(1));

    assertThat(log.toString()).contains("a.B cannot be woven", "last good").doesNotContain("Added");
  }

  private void pollFor(Duration time) {
    for (long i = time.dividedBy(RulesWatcher.INTERVAL); i > 0; i--) {
      watcher.poll();
    }
  }

  private List<String> appliedNames() {
    return applied.stream()
        .flatMap(settings -> settings.rules.stream())
        .map(rule -> rule.name)
        .toList();
  }
}
