package dev.lockweave.weaving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jdk;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each method answers with the keys that Redis holds while its body runs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WeavingIT {
  @RegisterExtension static final Theatre THEATRE = new Theatre();

  private static final String[] RULES = {
    "{method: '~Shapes#reserve', name: stock, key: sku}",
    "{method: '~Shapes#hidden', name: stock, key: sku}",
    "{method: '~Shapes#count', name: stock, key: sku}",
    "{method: '~Shapes#pay(String, long)', name: pay, key: [account, amount]}",
    "{method: '~Sh*#save*', name: save}",
    "{method: ['~Shapes#half', '~Shapes#pair', '~Shapes#fail', '~Shapes#inMonitor'], name: any}",
    "{method: '~Shapes#off', mode: off}",
    "{method: '~Shapes#reserv'}",
    "{method: '~Heirs.Mover#move', name: move, key: from}",
    "{method: '~Heirs$Repository#save', name: save, key: 'args[0]'}",
    "{method: '~Heirs.Payments#pay', name: pay, key: 'args[0]'}",
    "{method: '~Heirs.Branch#audit', name: audit}",
    "{method: '~Heirs.Greeter#greet', name: greet}",
    "{method: 'java.util.TimerTask#run', name: job}",
    "{method: '~Heirs.Clerk#replaced', name: replaced, key: \"'rule'\"}",
    "{method: ['~Unfit.Native#transfer', '~Huge#run'], name: unfit}",
    "{method: 'com.acme.secret.Door#o*', name: door}",
    "{method: '~Loaders.Helper#run', name: helper}",
    "{method: '~Version*#run', name: old}",
  };

  private Child locked;
  private Child plain;

  Jdk jdk() {
    return Jdk.CURRENT;
  }

  int newestClassFile() {
    return Runtime.version().feature() + 44;
  }

  @BeforeAll
  void start() {
    var files = new ClassFiles().huge().version(newestClassFile());
    IntStream.rangeClosed(45, 52).forEach(files::version);
    locked = THEATRE.stage().on(jdk()).classPath(files.folder).rules(THEATRE.rules(RULES)).start();
    plain = THEATRE.stage().on(jdk()).classPath(files.folder).start();
  }

  @AfterAll
  void stop() {
    locked.close();
    plain.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Shapes.open                    | [stock:a]
          Shapes.selfCalledPrivate       | [][stock:b]
          Shapes.staticWithWideArguments | [stock:c]
          Shapes.overloads               | [][pay:e:5]
          Shapes.wildcard                | [save][save][]
          Shapes.afterThrowing           | [any][]
          Heirs.renamedArguments         | [move:x][move:x]
          Heirs.generic                  | [save:a][save:b]
          Heirs.borrowed                 | [][pay:b][]
          Heirs.inheritedOnly            | [audit][]
          Heirs.defaultMethod            | [greet]
          Heirs.proxied                  | [][pay:d]
          Heirs.jdkSupertype             | [job]
          Heirs.annotatedAbove           | [book:a]
          Heirs.repeated                 | [first:b, second]
          Heirs.replaced                 | [replaced:rule]
          Loaders.superclassFirst        | [door][shut][door][]
          Loaders.secretive              | [door][shut][door][]
          """)
  void aSelectedMethodRunsUnderItsLockAndNoOtherDoes(String scene, String held) {
    assertThat(locked.ask(scene)).as("%s", locked).isEqualTo(held);
    assertThat(plain.ask(scene)).matches("(\\[])+");
  }

  @Test
  void resultsComeBackAsTheyWere() {
    assertThat(locked.ask("Shapes.results")).isEqualTo("[1.5, [7, 7], []]");
  }

  @Test
  void aRuleThatIsOffDoesNothing() {
    assertThat(locked.ask("Shapes.off")).isEqualTo("[]");
  }

  @Test
  void classFilesFromJava1ToTheNewestAreWoven() {
    for (int major : new int[] {45, 46, 47, 48, 49, 50, 51, 52, newestClassFile()}) {
      assertThat(locked.ask("Version" + major + ".run")).as("version %d", major).isEqualTo("[old]");
    }
  }

  @Test
  void aSynchronizedMethodWorksAndIsMentionedOnce() {
    assertThat(locked.ask("Shapes.monitor")).isEqualTo("[any]");
    assertThat(locked.ask("Shapes.monitor")).isEqualTo("[any]");
    assertLoggedOnce("Shapes#inMonitor() is synchronized, so its monitor is held");
  }

  @Test
  void aClassWithoutTheRulesMethodIsAnErrorWithTheCandidates() {
    locked.ask("Shapes.open");
    assertLoggedOnce(
        "Shapes#reserv, but the class has no such method. Candidates: reserve(String).");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Unfit$Native.run       | Native#transfer(), which is native
          Unfit$Misannotated.run | soon
          Huge.run               | Method too large
          """)
  void aClassWhoseSelectedMethodCannotBeLockedDoesNotLoad(String scene, String reason) {
    assertThat(locked.ask(scene))
        .startsWith("java.lang.ClassFormatError")
        .contains("Lockweave cannot lock");
    assertLoggedOnce(reason);
    assertThat(plain.ask(scene)).isIn("ran", "[]");
  }

  @Test
  void aClassLoadedDuringAnothersTransformationIsReportedAndWoven() {
    locked.ask("Loaders.needsHelper");
    assertLoggedOnce("Loaders$Helper was loaded where the agent could not see it");
    assertThat(locked.ask("Loaders$Helper.run")).isEqualTo("[helper]");
  }

  @Test
  void aLoaderWithWovenClassesCanBeCollected() {
    assertThat(locked.ask("Loaders.collected")).isEqualTo("true");
  }

  private void assertLoggedOnce(String text) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(locked.stderr()).anyMatch(line -> line.contains(text)));
    assertThat(locked.stderr()).filteredOn(line -> line.contains(text)).hasSize(1);
  }
}
