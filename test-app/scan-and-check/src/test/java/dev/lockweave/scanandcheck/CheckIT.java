package dev.lockweave.scanandcheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.harness.Child;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CheckIT {
  /** A rule with one fault, where {@code ~} stands for the package, and words of its problem. */
  record Fault(String rule, String... words) {}

  @TempDir static Path folder;
  private static Path war;
  private static Child checkOfFaults;

  static List<Fault> faults() {
    return List.of(
        new Fault("method: ~Biling#charge", "no such class", "'com.acme.billing.Billing'"),
        new Fault("method: com.acme.Billing#charge", "'com.acme.billing.Billing'"),
        new Fault("method: ~Billing#chrage", "no such method", "charge(double, Invoice)"),
        new Fault("method: ~Billing#charge(long)", "no such method", "charge(double, Invoice)"),
        new Fault("method: ~*#absent, name: none", "no class has such a method"),
        new Fault("method: ~PayServlet#doPots", "'doPost'", "javax.servlet.http.HttpServlet"),
        new Fault("method: javax.servlet.http.HttpServlet#doPost", "not bundled"),
        new Fault("method: ~PayServlet#doPost, key: reqest.method", "request", "response"),
        new Fault("method: ~Billing#charge, key: invoce.id", "'invoice'", "amount"),
        new Fault("method: ~Billing#charge, key: invoice.customrId", "customerId"),
        new Fault("method: ~Billing#archive, key: invoice", "toString()"),
        new Fault("method: ~Payments#balance, each: open", "toString()"),
        new Fault("method: ~Billing#audit, when: number + 1", "true or false"),
        new Fault("method: ~Jobs#dunning, type: once, window: 10m", "period of 10m"),
        new Fault("method: ~Jobs#nightly, type: once, window: 2d", "period of 24h"),
        new Fault("method: ~Jobs.Sweep#run, type: once, window: 3s", "period of 2s"),
        new Fault("method: ~Payments#balance, on-busy: skip", "no empty value of type int"),
        new Fault("method: ~Payments#balance, on-busy: {return: 1.5}", "not of type int"),
        new Fault("method: ~Payments#balance, on-busy: {return: null}", "not of type int"),
        new Fault("method: ~Payments#balance, on-busy: {return: account}", "java.lang.String"),
        new Fault("method: ~Billing#audit, on-busy: {throw: ~Nope}", "no class"),
        new Fault("method: ~Billing#audit, on-busy: {throw: ~Payments$Declined}", "no constructor"),
        new Fault("method: ~Payments#reconcile", "Publisher", "cannot see when its work ends"),
        new Fault(
            "method: ~Gateway#silent/lambda1, key: account.sise()",
            "on com.acme.billing.Gateway#silent()/lambda1"),
        new Fault(
            "method: ~Gateway#silent/lambda2", "no such lambda. Candidates: silent()/lambda1."),
        new Fault("annotation: ~HomeMade.RedisLok", "no method carries", "RedisLock'?"),
        new Fault("annotation: ~HomeMade.RLock, replaces: ~HomeMade#rlok", "'rlock'?"),
        new Fault("method: java.lang.String#trim", "part of the JDK"));
  }

  @BeforeAll
  static void checkEveryFaultInOneRun() throws IOException {
    war = ArchiveBuilder.billingApplication("WEB-INF").save(folder.resolve("billing.war"));
    checkOfFaults = check(rules(faults().stream().map(Fault::rule).toArray(String[]::new)), war);
    assertThat(checkOfFaults.awaitExit()).isEqualTo(1);
    assertThat(checkOfFaults.stderr()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("faults")
  void whatWouldFailAtRunTimeIsAProblemOfItsRule(Fault fault) {
    int line = 3 + faults().stream().map(Fault::rule).toList().indexOf(fault.rule);

    assertThat(checkOfFaults.stdout())
        .filteredOn(text -> text.startsWith("Problem: ") && text.contains("(r.yaml:" + line + ")"))
        .as("%s in%n%s", fault.rule, String.join("\n", checkOfFaults.stdout()))
        .singleElement()
        .asString()
        .contains(fault.words);
  }

  @Test
  void validRulesAreListedWithTheirKeysAndTheApplicationDoesNotRun() throws IOException {
    String rules =
        rules(
            "method: ~Billing#charge, name: c, key: invoice.customerId, on-busy: {return: false}",
            "method: ~Payments#balance, name: b, each: account, on-busy: {return: open.size()}",
            "method: ~Payments#receipt, name: r, type: dedupe, window: 1s, on-busy: {return:"
                + " \"'-'\"}",
            "method: ~Payments#reconcile, release: on-return, on-busy: {throw: ~Payments$Busy}",
            "method: ~Jobs#dunning, type: once, window: 9m",
            "method: ~Gateway#send, name: g, key: 'args[0]'",
            "method: ~Gone#forGood, mode: off");

    assertThat(check(rules, war).awaitSuccess().stdout())
        .contains(
            "Rule 'c' (r.yaml:3): exclusive, enforce",
            "  com.acme.billing.Billing#charge(double, Invoice) ->"
                + " lockweave:c:<invoice.customerId>",
            "  com.acme.billing.Payments#balance(String, List) -> lockweave:b:<each of account>",
            "  com.acme.billing.Gateway#silent()/lambda1 -> lockweave:g:<args[0]>",
            "  com.acme.billing.Payments#receipt(long) -> lockweave:r:<digest of the arguments>",
            "  com.acme.billing.Payments#payOut(String) -> lockweave:payout:<account>")
        .endsWith("0 problem(s), 0 warning(s).")
        .doesNotContain("the application ran");
  }

  @Test
  void anImplementationIsListedUnderTheNamesOfTheMethodThatTheRuleGives() throws IOException {
    Child check = check(rules("method: ~Gateway.Bank#send, name: g, key: iban"), "--json", war);

    assertThat(check.awaitSuccess().stdout())
        .singleElement()
        .asString()
        .startsWith("{\"ok\":true,")
        .contains(
            "{\"method\":\"com.acme.billing.Gateway$Bank#send(String)\",\"key\":\"lockweave:g:<iban>\"}");
  }

  @Test
  void whatOnlyTheContainerCouldTellIsAWarning() throws IOException {
    Child check =
        check(
            rules("method: ~PayServlet#doPost, key: [request.remoteUser, this.servletName]"), war);

    assertThat(check.awaitSuccess().stdout()).endsWith("0 problem(s), 2 warning(s).");
  }

  @Test
  void aClassThatIsNotInTheArchiveIsNamedAsSuch() throws IOException {
    String rules =
        rules(
            "method: ~PayServlet#doPost, key: \"request.getHeader('X')\"",
            "method: ~PayServlet.RefundServlet#refund, key: [request.remoteUser, this.servletName]");

    assertThat(check(rules, war).awaitSuccess().stdout())
        .noneMatch(line -> line.contains("has no"))
        .filteredOn(line -> line.startsWith("Warning: "))
        .satisfiesExactlyInAnyOrder(
            line ->
                assertThat(line)
                    .contains("#doPost", "HttpServletRequest", "that class is not in the archive"),
            line ->
                assertThat(line)
                    .contains("SignedRequest could", "HttpServletRequest is not in the archive"),
            line ->
                assertThat(line)
                    .contains("RefundServlet could", "HttpServlet is not in the archive"));
  }

  @Test
  void namesThatWereCompiledOutAreAProblemThatOffersPositions() throws IOException {
    Path stripped = ArchiveBuilder.billingCompiledWith(folder.resolve("stripped"), "-g:none");
    Child check = check(rules("method: ~Billing#remind, key: email"), stripped);

    assertThat(check.awaitExit()).isEqualTo(1);
    assertThat(check.stdout().toString()).contains("args[0]");
  }

  @Test
  void withNoApplicationOnlyTheFileIsChecked() throws IOException {
    Child wrong = check(rules("method: a.B#c, wiat: 1s"), "--json");

    check(rules("method: a.B#c")).awaitSuccess();
    assertThat(wrong.awaitExit()).isEqualTo(1);
    assertThat(wrong.stdout().get(0)).contains("\"ok\":false", "r.yaml:3: Unknown field 'wiat'");
  }

  @Test
  void connectTriesTheStoreAndShowsNoPassword() throws IOException {
    try (RedisServer redis = RedisServer.start("user app on >right-word ~* &* +@all")) {
      String store = "store: redis://app:%s@127.0.0.1:" + redis.port();
      Child right = check(store.formatted("right-word"), "--connect").awaitSuccess();
      Child wrong = check(store.formatted("wrong-word"), "--connect");

      assertThat(right.stdout())
          .contains("The store granted and released a trial lock.")
          .anyMatch(line -> line.matches("Redis at .* runs \\w+ [\\d.]+, as a single master."));
      assertThat(wrong.awaitExit()).isEqualTo(1);
      assertThat(wrong.stdout() + " " + wrong.stderr())
          .contains("The store cannot be used", "WRONGPASS")
          .doesNotContain("wrong-word");
    }
  }

  private static String rules(String... rules) {
    return List.of(rules).stream()
        .map(rule -> "- {" + rule.replace("~", "com.acme.billing.") + "}\n")
        .collect(Collectors.joining("", "store: local\nrules:\n", ""));
  }

  private static Child check(String rules, Object... arguments) throws IOException {
    Path file = Files.writeString(folder.resolve("r.yaml"), rules);
    return Jvm.command("check", "--rules", file).args(arguments).run();
  }
}
