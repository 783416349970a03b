package dev.lockweave.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.shapes.AspectShapes;
import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code check} and {@code scan} read from an aspect's code. */
class AspectShapesIT {
  private static final Path CLASSES =
      Project.file("test-app/adoption/target/test-classes/com/acme");

  @TempDir static Path folder;
  private static Child check;

  @BeforeAll
  static void checkEveryAspectInOneRun() throws IOException {
    String rule =
        "- {annotation: com.acme.shapes.AspectShapes.Guarded, name: %1$s, replaces: com.acme.shapes.AspectShapes#%1$s}\n";
    String rules =
        Stream.of(AspectShapes.class.getMethods())
            .filter(method -> method.getDeclaringClass() == AspectShapes.class)
            .map(method -> rule.formatted(method.getName()))
            .collect(Collectors.joining("", "store: local\nrules:\n", ""));
    Path file = Files.writeString(folder.resolve("rules.yaml"), rules);
    check = Jvm.command("check", "--rules", file, CLASSES.resolve("shapes")).run();
  }

  @ParameterizedTest
  @CsvSource({
    "throughAPlainBean",
    "logsAndRethrows",
    "cachesItsExpressions",
    "unlocksAfterTheCommit",
    "triesThreeTimes",
    "keepsTheAnswerInAFlag",
    "sortsItsKeysAndAnswersInAHelper"
  })
  void anAspectThatOnlyLocksIsReplaced(String advice) {
    assertThat(check.stdout()).anyMatch(line -> line.startsWith("Rule '" + advice + "'"));
    assertThat(problemsOf(advice)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          throughATransactionalBean     | TransactionService#run, which is @Transactional
          throughTwoCallbacks           | Body#run
          inAStream                     | code that cannot be followed
          inATransactionTemplate        | TransactionTemplate#execute
          writesARow                    | AuditLog#insert
          counts                        | AtomicLong#incrementAndGet
          keepsAHistory                 | AspectShapes.history
          setsAThreadLocal              | ThreadLocal#set
          setsTheLogContext             | MDC#put
          fillsInAnArgument             | Order.tenant
          swapsAnArgument               | changes the method's arguments
          wrapsTheResult                | changes the method's result
          replacesANullResult           | changes the method's result
          wrapsExceptions               | catches the method's exceptions
          retries                       | more than once
          checksAPermission             | throws java.lang.SecurityException before it locks
          neverUnlocks                  | keeps its lock after the call
          answersAStranger              | a reason other than a busy lock
          checksAPermissionUnderTheLock | a reason other than a busy lock
          checksInAHelperUnderTheLock   | a reason other than a busy lock
          answersFromACache             | a reason other than a busy lock
          evictsACache                  | RBucket#delete
          removesFromAnArgument         | changes the method's arguments or result
          removesFromTheResult          | changes the method's arguments or result
          fillsInAnArgumentAndItsOwn    | Order.tenant
          fillsInByReflection           | ReflectionUtils#setField
          countsInAnArray               | AspectShapes.callsByHour
          """)
  void anyOtherIsKept(String advice, String reason) {
    assertThat(problemsOf(advice)).singleElement().asString().contains(reason);
  }

  @Test
  void scanDraftsOnlyWhatTheAspectsCodeShows() throws IOException {
    Path classes = CLASSES.resolve("keys");
    String draft = String.join("\n", Jvm.command("scan", classes).run().awaitSuccess().stdout());

    assertThat(draft.split("\n\n"))
        .satisfiesExactly(
            header -> assertThat(header).endsWith("rules:"),
            answered ->
                assertThat(answered).contains("No rule", "busy caller", "Its key is answered"),
            chosen -> assertThat(chosen).contains("No rule", "makes its key does not show"),
            expressed ->
                assertThat(expressed)
                    .contains("\"{methodName}:{spelText(key)}\"", "{duration(seconds, 'SECONDS')}")
                    .contains("java.lang.IllegalStateException"),
            joined ->
                assertThat(joined)
                    .contains("{{{name}}}{join('-', annotated('com.acme.keys.KeyShapes$Part'))}")
                    .contains("wait: forever"));
    Path rules = Files.writeString(folder.resolve("draft.yaml"), draft);
    assertThat(Jvm.command("check", "--rules", rules, classes).run().awaitSuccess().stdout())
        .contains("  com.acme.keys.KeyShapes#annotated(long) -> {a}<spel #p0>");
  }

  private static List<String> problemsOf(String advice) {
    return check.stdout().stream()
        .filter(line -> line.startsWith("Problem: ") && line.contains("#" + advice + " "))
        .toList();
  }
}
