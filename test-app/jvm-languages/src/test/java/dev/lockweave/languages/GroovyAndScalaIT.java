package dev.lockweave.languages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Jvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each rule spells a method as the source does. */
@Tag("all")
class GroovyAndScalaIT {
  @RegisterExtension static final Programs PROGRAMS = new Programs();

  @Test
  void groovy() {
    assertLocks(
        PROGRAMS.jvm("com.acme.groovy.Main", Compilers.groovy("methods")),
        "com.acme.groovy",
        """
        method: ~.Orders#order, name: order, key: [id, count]
        method: ~.Orders#reset, name: reset, key: id
        method: ~.Greeter#greet, name: greet, key: 'args[0]'
        method: ~.Job#run, name: job, key: 'args[0]'
        """,
        """
        defaults [order:a:1][order:b:3]
        annotation [annotated:2]
        static [reset:a]
        trait [greet:a][greet:super]
        closure [job:a][job:b]
        map [job:a]
        lambda [job:a]
        """);
  }

  @Test
  void scala() {
    assertLocks(
        PROGRAMS.jvm("com.acme.billing.Main", Compilers.scala("methods")),
        "com.acme.billing",
        """
        method: ~.Orders#reset, name: reset, key: id
        method: ~.Outer.Inner#register, name: register, key: id
        method: ~#inPackage, name: package, key: id
        method: ~.Orders#order, name: order, key: [id, count]
        method: ~.Greeter#greet, name: greet, key: name
        method: '~.Orders#ship*', name: ship, key: id
        method: ~.Orders#audit, name: audit, key: id
        method: '~.Money#spend(String)', name: spend, key: account
        method: ~.Counter#add, name: add, key: amount
        method: ~.Job#run, name: job, key: id
        method: ~.Orders#schedule/lambda1, name: scheduled
        """,
        """
        object [reset:a][reset:b]
        nestedObject [register:a]
        packageObject [package:a]
        defaults [order:a:1]
        wildcard [ship:a]
        trait [greet:a][greet:super]
        private [audit:a]
        valueClass [spend:a]
        specialized [add:1]
        lambda [job:a]
        namedLambda [scheduled]
        """);
  }

  private static void assertLocks(Jvm jvm, String packageName, String rules, String locks) {
    var app = jvm.rules(PROGRAMS.rules(packageName, rules)).run().awaitSuccess();

    assertThat(app.stdout()).containsExactlyElementsOf(locks.lines().toList());
    assertThat(app.stderr()).as("only the line that says the agent is on").hasSize(1);
  }
}
