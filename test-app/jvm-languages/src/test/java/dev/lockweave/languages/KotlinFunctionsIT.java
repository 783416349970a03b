package dev.lockweave.languages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule spells a function as the Kotlin source does. */
@Tag("all")
class KotlinFunctionsIT {
  @RegisterExtension static final Programs PROGRAMS = new Programs();

  private static final String RULES =
      """
      method: ~.Customers#reset, name: reset, key: id
      method: ~.Customers#create, name: create, key: id
      method: ~.Registry#register, name: register, key: id
      method: ~.Customers#rename, name: rename, key: [id, name]
      method: '~.Customers#order(String)', name: order, key: [id, count]
      method: ~.Customers#purge, name: purge, key: [id, days]
      method: ~.Customers#audit, name: audit, key: id
      method: '~.Customers#reserve(sku: Sku)', name: sku, key: sku
      method: '~.Customers#reserve(List<String>, IntArray, Any?)', name: list, each: skus
      method: ~.Money#spend, name: spend, key: [this, account]
      method: ~.Priced#price, name: price, key: currency
      method: ~.Stock#take, name: take, key: item
      method: ~.Customers#close, name: close, key: id
      method: ~.Customers#hidden, name: hidden, key: id
      method: '~.Customers#balance(String)', name: set, key: amount
      method: '~.Customers#balance()', name: get
      method: ~.topLevel, name: top, key: id
      method: ~.FunctionsKt#byFileName, name: file
      method: '~#extension(Int)', name: extension, key: ['args[0]', times]
      method: ~.Shared#inSharedClass, name: shared, key: id
      method: ~.Greeter#greet, name: greet, key: name
      method: ~.Job#run, name: job, key: id
      method: ~.Customers#schedule/lambda1, name: scheduled
      method: '~.Everything#*', name: all
      method: '~.Reports#since(java.util.Date)', name: since, key: day.time
      method: '~.Reports#between(java.lang.Long, java.lang.Long)', name: between, key: from
      method: '~.Reports#export*', name: export, key: id
      method: '~#resumable(String)', name: resumable, key: id, release: on-return
      """;

  private static final String LOCKS =
      """
      jvmStatic [reset:a][reset:b]
      companion [create:a]
      object [register:a]
      defaults [rename:a:none]
      overloads [order:a:1][order:b:1]
      staticOverloads [purge:a:7][purge:b:7]
      annotation [annotated:2]
      internal [audit:a]
      valueArgument [sku:a]
      kotlinTypes [list:a]
      valueReceiver [spend:1:a]
      valueOverride [price:a][price:b]
      valueBridge [take:a]
      jvmName [close:a]
      jvmSynthetic [hidden:a]
      property [set:a][get]
      topLevel [top:a][file]
      extension [extension:a:2]
      multiFile [shared:a]
      interfaceBody [greet:a][greet:super]
      lambda [job:a][job:b][]
      namedLambda [scheduled]
      wildcard [][all][]
      sameSimpleName [since:5][between:1]
      localFunction [export:a]
      suspend [resumable:a]
      """;

  /** Before Kotlin 2.2, the bodies of an interface's functions were in a class of their own. */
  @ParameterizedTest
  @ValueSource(strings = {"enable", "disable"})
  void aRuleGetsEveryFormOfAFunctionAndCheckAgrees(String jvmDefault) throws IOException {
    Path[] classPath = Compilers.kotlin("functions", "-jvm-default=" + jvmDefault);
    String rules = PROGRAMS.rules("com.acme.kotlin", RULES);

    var app =
        PROGRAMS.jvm("com.acme.kotlin.FunctionsKt", classPath).rules(rules).run().awaitSuccess();

    assertThat(app.stdout()).containsExactlyElementsOf(LOCKS.lines().toList());
    assertThat(app.stderr()).as("only the line that says the agent is on").hasSize(1);

    Path file =
        Files.writeString(
            Leftovers.folder().resolve("rules.yaml"),
            rules + "  - {method: com.acme.kotlin.Customers#copied}\n");
    var check = Jvm.command("check", "--rules", file, classPath[0], classPath[1]).run();
    assertThat(check.awaitExit()).isEqualTo(1);
    assertThat(check.stdout())
        .as("%s", check)
        .anyMatch(line -> line.contains("is inline: Kotlin callers run a copy"))
        .anyMatch(line -> line.contains("1 problem"));
  }

  @Test
  void anInlineFunctionIsRefusedAtTheStartAndInAReload() throws IOException {
    Path[] classPath = Compilers.kotlin("functions", "-jvm-default=enable");
    String main = "com.acme.kotlin.InlineMain";
    String accepted =
        PROGRAMS.rules("com.acme.kotlin", "method: '~.WithPrivateInline#*', name: all");
    String reason = "is inline: Kotlin callers run a copy";

    try (var app =
        PROGRAMS
            .jvm(main, classPath)
            .rules(accepted + "  - {method: 'com.acme.kotlin#copiedFrom*', name: copied}\n")
            .start()) {
      assertThat(app.ask("call")).startsWith("[all]java.lang.").contains("Lockweave cannot lock");
      app.awaitErrorLine(reason);
      app.closeInput().awaitSuccess();
    }

    var reloading = PROGRAMS.jvm(main, classPath).rules(accepted);
    try (var app = reloading.start()) {
      assertThat(app.ask("call")).isEqualTo("[all][]");
      Files.writeString(
          reloading.rulesFile(), accepted + "  - {method: com.acme.kotlin#copiedFromFile}\n");
      app.awaitErrorLine(reason);
      app.awaitErrorLine("the last good rules stay in force");
      app.closeInput().awaitSuccess();
    }
  }
}
