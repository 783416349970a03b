package dev.lockweave.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.lockweave.harness.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter().importPath(Project.locationOf(AgentLauncher.class));

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.lockweave.(*)..").should().beFreeOfCycles().check(AGENT);
  }

  @ParameterizedTest
  @CsvSource({
    "org.redisson, store.redis",
    "io.netty, store.redis",
    "org.mvel2, expression",
    "org.yaml, rules cli",
    "io.prometheus, monitoring",
    "picocli, cli",
    "net.sf.jsqlparser, discovery.sql",
    "org.objectweb.asm, key cli store.jdbc bytecode adoption instrument discovery",
    "com.grack, http monitoring cli discovery",
    "net.bytebuddy.agent, cli",
    "net.bytebuddy.asm, instrument discovery",
    "net.bytebuddy, instrument http cli discovery",
  })
  void eachLibraryStaysInItsPackage(String library, String homes) {
    noClasses()
        .that()
        .resideOutsideOfPackages(ours(homes))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(AGENT);
  }

  @ParameterizedTest
  @CsvSource({
    "store, key expression rules lock invocation",
    "key, expression store rules",
    "expression, store rules",
    "lock, key expression rules invocation",
    "transaction, lock rules invocation",
    "async, lock rules invocation transaction",
  })
  void aCallFlowsOneWay(String lower, String unknownToIt) {
    noClasses()
        .that()
        .resideInAnyPackage(ours(lower))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ours(unknownToIt))
        .check(AGENT);
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(
            AGENT.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void matchingKnowsNothingOfWeaving() {
    noClasses()
        .that()
        .resideInAPackage("dev.lockweave.instrument.match")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.lockweave.instrument")
        .check(AGENT);
  }

  @Test
  void theVisibleClassesNeedOnlyTheJdk() {
    classes()
        .that()
        .resideInAnyPackage("dev.lockweave.boot", "java.lang")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.lockweave.boot", "java..", "org.jspecify..")
        .check(AGENT);
  }

  private static String[] ours(String packages) {
    return Stream.of(packages.split(" "))
        .map(name -> "dev.lockweave." + name + "..")
        .toArray(String[]::new);
  }
}
