package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
  @RegisterExtension static final TestApps APPS = new TestApps();

  private static final String SCARCE =
      "{method: ['~ScarceResources.Selected#run', '~Padded#run'], name: scarce}";
  private static final String[] RULES = {
    SCARCE,
    "{method: ['~Lambdas.Job#run', '~Lambdas.Maker#make'], name: job, key: 'args[0]'}",
    "{method: '~Lambdas.Submission#submit', name: submit, type: dedupe, window: 1m, on-busy: {return: \"'repeat'\"}}",
    "{method: '~Lambdas#byContainingMethod/lambda2', name: second, key: tenant}",
    "{method: '~Lambdas#byContainingMethod()/lambda3', name: third}",
    "{method: '~Lambdas#byContainingMethod/lambda4/lambda', name: nested}",
    "{method: '~Lambdas#<clinit>/lambda1', name: static}",
    "{method: '~Lambdas#plain/lambda2'}",
    "{method: '~Methods#reserve', name: stock, key: sku}",
    "{method: '~Methods#hidden', name: stock, key: sku}",
    "{method: '~Methods#count', name: stock, key: sku}",
    "{method: '~Methods#pay(String, long)', name: pay, key: [account, amount]}",
    "{method: '~Me*#save*', name: save}",
    "{method: ['~Methods#half', '~Methods#pair', '~Methods#fail', '~Methods#inMonitor'], name: any}",
    "{method: '~Methods#off', mode: off}",
    "{method: '~Methods#reserv'}",
    "{method: '~Inheritance.Mover#move', name: move, key: from}",
    "{method: '~Inheritance$Repository#save', name: save, key: 'args[0]'}",
    "{method: '~Inheritance.Payments#pay', name: pay, key: 'args[0]'}",
    "{method: '~Inheritance.Branch#audit', name: audit}",
    "{method: '~LateSubclasses.NumberedReceipt#print', name: print}",
    "{method: '~Lambdas.Regional#serve', name: serve, key: this.region}",
    "{method: '~Inheritance.Greeter#greet', name: greet}",
    "{method: 'java.util.TimerTask#run', name: job}",
    "{method: '~Inheritance.Clerk#replaced', name: replaced, key: \"'rule'\"}",
    "{method: ['~Unweavable.Native#transfer', '~Huge#run', '~HugeChild#inherited'], name: unweavable}",
    "{method: 'com.acme.secret.Door#o*', name: door}",
    "{method: '~ClassLoaders.Helper#run', name: helper}",
    "{method: '~Version*#run', name: old}",
    "{method: '~HiddenClasses.Task#run', name: task, key: 'args[0]'}",
    "{method: '~HiddenClasses.Query#get', name: query}",
    "{method: '~Proxies.Account#debit', name: debit, key: id}",
    "{method: '~Proxies.Order#place', name: place, type: dedupe, window: 1m, on-busy: {return: \"'repeat'\"}}",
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
    var files = new GeneratedClasses().huge().hugeInherited().version(newestClassFile());
    IntStream.rangeClosed(45, 52).forEach(files::version);
    locked = APPS.jvm().on(jdk()).classPath(files.folder).rules(APPS.rules(RULES)).start();
    plain = APPS.jvm().on(jdk()).classPath(files.folder).start();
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
          Methods.open                        | [stock:a]
          Methods.selfCalledPrivate           | [][stock:b]
          Methods.staticWithWideArguments     | [stock:c]
          Methods.overloads                   | [][pay:e:5]
          Methods.wildcard                    | [save][save][]
          Methods.afterThrowing               | [any][]
          Inheritance.renamedArguments        | [move:x][move:x]
          Inheritance.generic                 | [save:a][save:b]
          Inheritance.implementedBySuperclass | [][pay:b][]
          Inheritance.inheritedOnly           | [audit][]
          Inheritance.defaultMethod           | [greet]
          Inheritance.proxied                 | [][pay:d]
          Inheritance.jdkSupertype            | [job]
          Inheritance.annotatedAbove          | [book:a]
          Inheritance.repeated                | [first:b, second]
          Inheritance.replaced                | [replaced:rule]
          LateSubclasses.madeByFactory        | [pay:a][]
          LateSubclasses.superclassNotVerifiedYet        | [pay:a]
          LateSubclasses.calledFromSuperclassInitializer | [pay:a]
          LateSubclasses.madeWithoutConstructor          | [pay:a]
          LateSubclasses.defaultMethodOfLambda           | [print]
          ClassLoaders.interfaceFromAnotherLoader        | [door][shut][door][]
          ClassLoaders.superclassFirst        | [door][shut][door][]
          ClassLoaders.withoutResources       | [door][shut][door][]
          ClassLoaders.needsHelper            | [helper]
          ScarceResources.fullStack           | [scarce]
          Lambdas.plain                       | [job:a][job:b, static]
          Lambdas.capturing                   | [job:c]
          Lambdas.references                  | [job:a][job:b][job:c][job:d][]
          Lambdas.referenceToProxy            | [job:a][job:b]
          Lambdas.referenceToImplementation   | [serve:eu]
          Lambdas.genericAndInherited         | [handle:1][handle:b][handle:c][handle:d][handle:e][handle:e]
          Lambdas.intersection                | [job:a][job:b]
          Lambdas.serialized                  | [job:a][job:b]
          Lambdas.byContainingMethod          | [][second:t][third][nested]
          HiddenClasses.methodHandleProxy     | [query]
          Proxies.withNothingBehind           | [debit:a][audit][]
          Proxies.calledByWiderSignature      | [put:a][put:b]
          Proxies.forwardingToAnotherThread   | [][debit:a][debit:b]
          """)
  void aSelectedMethodRunsUnderItsLockAndNoOtherDoes(String scenario, String held) {
    assertThat(locked.ask(scenario)).as("%s", locked).isEqualTo(held);
    assertThat(plain.ask(scenario)).matches("(\\[])+");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HiddenClasses.implementation        | [task:a][task:b][task:c]
          HiddenClasses.keepAnnotated         | [annotated]
          HiddenClasses.inherited             | [][task:b]
          HiddenClasses.calledByInitializer   | [task:a]
          HiddenClasses.referredTo            | [task:a]
          """)
  void aSelectedMethodOfAHiddenClassRunsUnderItsLock(String scenario, String held) {
    assumeHiddenClasses();
    aSelectedMethodRunsUnderItsLockAndNoOtherDoes(scenario, held);
  }

  @Test
  void resultsComeBackAsTheyWere() {
    assertThat(locked.ask("Methods.results")).isEqualTo("[1.5, [7, 7], []]");
  }

  @Test
  void aSubclassThatWaitsForItsSuperclassToBeWovenKeepsItsSerialVersion() {
    assertThat(locked.ask("LateSubclasses.serialVersion"))
        .matches("-?\\d+")
        .isEqualTo(plain.ask("LateSubclasses.serialVersion"));
  }

  @Test
  void aClassThatIsDefinedOutOfTheAgentsSightLoadsOnlyIfNothingInItIsSelected() {
    assertThat(locked.ask("UnseenClasses.definedWhileAnotherIsWoven"))
        .isEqualTo("[] refused, and later [unseen]");
    assertThat(plain.ask("UnseenClasses.definedWhileAnotherIsWoven")).isEqualTo("[] []");
  }

  @Test
  void aProxyThatIsMadeOutOfTheAgentsSightIsRefusedOnlyIfItHasASelectedMethod() {
    assertThat(locked.ask("Proxies.madeWhileAnotherClassIsWoven"))
        .isEqualTo("[] refused, and later [late]");
  }

  @Test
  void aCallThroughAProxyAndTheObjectThatItLooksUpIsOneCall() {
    try {
      assertThat(locked.ask("Proxies.lookingUpItsTarget")).isEqualTo("placed repeat");
    } finally {
      APPS.redis.jedis().keys("lockweave:place*").forEach(APPS.redis.jedis()::del);
    }
  }

  @Test
  void aHiddenClassWhoseSelectedMethodCannotBeLockedIsNotDefined() {
    assumeHiddenClasses();
    assertThat(locked.ask("HiddenClasses.withNativeMethod")).contains("Lockweave cannot lock");
    assertLoggedOnce("Native#run(String), which is native");
    assertThat(plain.ask("HiddenClasses.withNativeMethod")).isEqualTo("defined");
  }

  @Test
  void aRuleThatIsOffDoesNothing() {
    assertThat(locked.ask("Methods.off")).isEqualTo("[]");
  }

  @Test
  void classFilesFromJava1ToTheNewestAreWoven() {
    for (int major : new int[] {45, 46, 47, 48, 49, 50, 51, 52, newestClassFile()}) {
      assertThat(locked.ask("Version" + major + ".run")).as("version %d", major).isEqualTo("[old]");
    }
  }

  @Test
  void aSynchronizedMethodWorksAndIsMentionedOnce() {
    assertThat(locked.ask("Methods.monitor")).isEqualTo("[any]");
    assertThat(locked.ask("Methods.monitor")).isEqualTo("[any]");
    assertLoggedOnce("Methods#inMonitor() is synchronized, so its monitor is held");
  }

  @Test
  void aClassWithoutTheRulesMethodIsAnErrorWithTheCandidates() {
    locked.ask("Methods.open");
    assertLoggedOnce(
        "Methods#reserv, but the class has no such method. Candidates: reserve(String).");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Unweavable$Native.run       | Native#transfer(), which is native
          Unweavable$Misannotated.run | soon
          Huge.run                    | Method too large: com/acme/weaving/Huge.run
          """)
  void aClassWhoseSelectedMethodCannotBeLockedDoesNotLoad(String scenario, String reason) {
    assertThat(locked.ask(scenario))
        .startsWith("java.lang.ClassFormatError")
        .contains("Lockweave cannot lock");
    assertLoggedOnce(reason);
    assertThat(plain.ask(scenario)).isIn("ran", "[]");
  }

  @Test
  void aSubclassWhoseInheritedMethodCannotBeLockedHasNoInstance() {
    assertThat(locked.ask("Unweavable.initializeChildAfterParent"))
        .startsWith("java.lang.LinkageError: Lockweave cannot lock");
    assertLoggedOnce("HugeParent#inherited() cannot be woven");
    assertThat(plain.ask("Unweavable.initializeChildAfterParent")).isEqualTo("initialized");
  }

  @Test
  void aClassThatIsFirstLoadedOnAFullHeapIsLocked() {
    try (var app =
        APPS.jvm()
            .on(jdk())
            .classPath(new GeneratedClasses().padded().folder)
            .options("-Xmx64m")
            .rules(APPS.rules(SCARCE))
            .start()) {
      assertThat(app.ask("ScarceResources.fullHeap")).as("%s", app).isEqualTo("[scarce]");
    }
  }

  @Test
  void aClassAndItsLambdasDigestARequestAlike() {
    try {
      assertThat(locked.ask("Lambdas.repeatedRequest")).isEqualTo("1 repeat repeat t2 t3 t4 +t5");
    } finally {
      APPS.redis.jedis().keys("lockweave:submit*").forEach(APPS.redis.jedis()::del);
    }
  }

  @Test
  void aMethodReferenceThatCapturesNothingIsAlwaysTheSameObject() {
    assertThat(locked.ask("Lambdas.constantReferenceKeepsItsIdentity")).isEqualTo("true");
  }

  @Test
  void aRuleForALambdaThatIsNotThereIsAnErrorWithTheCandidates() {
    locked.ask("Lambdas.plain");

    assertLoggedOnce("Lambdas#plain/lambda2, but the class has no such lambda. Candidates: ");
  }

  @Test
  void aLoaderWithWovenClassesCanBeCollected() {
    assertThat(locked.ask("ClassLoaders.collected")).isEqualTo("true");
  }

  private void assumeHiddenClasses() {
    assumeTrue(jdk() != Jdk.JAVA_8, "Java 8 shows an agent no class that Unsafe defines.");
  }

  private void assertLoggedOnce(String text) {
    await()
        .atMost(Child.PATIENCE)
        .untilAsserted(() -> assertThat(locked.stderr()).anyMatch(line -> line.contains(text)));
    assertThat(locked.stderr()).filteredOn(line -> line.contains(text)).hasSize(1);
  }
}
