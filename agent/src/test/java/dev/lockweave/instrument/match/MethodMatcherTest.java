package dev.lockweave.instrument.match;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import dev.lockweave.host.GeneratedProxies;
import dev.lockweave.rules.RulesFile;
import dev.lockweave.rules.Settings;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MethodMatcherTest {
  private static final String HERE = MethodMatcherTest.class.getName() + "$";
  private static final ClassFileSource FILES =
      ClassFileSource.of(MethodMatcherTest.class.getClassLoader());

  static class Account {
    Object move(String from, String to) {
      return from;
    }

    void close() {}

    void close(int code) {}

    static void open() {}

    private void audit() {}

    Runnable later() {
      return () -> {};
    }
  }

  static class Savings extends Account {
    @Override
    String move(String to, String from) {
      return to;
    }

    @Override
    void close() {}

    static void open() {}

    private void audit() {}
  }

  static class Junior extends Savings {
    @Override
    String move(String a, String b) {
      return a;
    }
  }

  interface Sink<T> {
    void accept(T value);
  }

  static class Printer {
    public void accept(String text) {}
  }

  public static class PrintingSink extends Printer implements Sink<String> {}

  interface Sized {
    int size();
  }

  static class Bag extends ArrayList<String> implements Sized {
    private static final long serialVersionUID = 1L;
  }

  static class Marked {
    @DistributedLock(name = "note", key = "id")
    @PreventRepeat(name = "repeat")
    void post(String id) {}
  }

  static class Remarked extends Marked {
    @Override
    void post(String renamed) {}
  }

  static class Mismarked {
    @DistributedLock(name = "bad", type = "exclusiv")
    void post() {}
  }

  @Test
  void anOverrideTwoBridgesDownHasTheArgumentNamesOfTheMethodThatTheRuleNames() {
    var selected = select(Junior.class, "{method: '~Account#move', key: from}").methods();
    assertThat(selected)
        .singleElement()
        .satisfies(
            move -> {
              assertThat(move.method.descriptor).endsWith(")Ljava/lang/String;");
              assertThat(move.matches().get(0).argumentNames).containsExactly("from", "to");
            });
  }

  @Test
  void aWildcardThatMeetsAnOverrideAgainAppliesOnceWithTheFirstNames() {
    var matches = select(Savings.class, "{method: '~*#move', name: n}").methods().get(0).matches();
    assertThat(matches)
        .singleElement()
        .satisfies(match -> assertThat(match.argumentNames).containsExactly("from", "to"));
  }

  @Test
  void aWildcardLeavesOutWhatTheCompilerWroteAndWhatIsInherited() {
    assertThat(methods(Account.class, "{method: '~Account#*', name: n}"))
        .containsExactly(
            "Account#move(String, String)",
            "Account#close()",
            "Account#close(int)",
            "Account#open()",
            "Account#audit()",
            "Account#later()");
    assertThat(methods(Junior.class, "{method: '~Junior#*', name: n}"))
        .containsExactly("Junior#move(String, String)");
  }

  @Test
  void staticAndPrivateMethodsHaveNoOverrides() {
    assertThat(methods(Savings.class, "{method: ['~Account#open', '~Account#audit'], name: n}"))
        .isEmpty();
  }

  @Test
  void aRuleWithoutParametersCoversTheInheritedOverloadsToo() {
    assertThat(methods(Savings.class, "{method: '~Savings#close'}"))
        .containsExactly("Savings#close()", "Account#close(int)");
    assertThat(methods(Account.class, "{method: '~Savings#close'}")).isEmpty();
  }

  @Test
  void aGenericImplementationIsFoundInASuperclassThatKnowsNothingOfTheInterface() {
    assertThat(methods(PrintingSink.class, "{method: '~Sink#accept'}"))
        .containsExactly("Printer#accept(String)");
  }

  @Test
  void anImplementationInheritedFromTheJdkIsAWeavingError() {
    assertThat(select(Bag.class, "{method: '~Sized#size'}").weavingErrors())
        .singleElement()
        .asString()
        .contains("java.util.ArrayList#size(), which is part of the JDK");
  }

  @Test
  void anInheritedMethodThatCannotBeSelectedIsARuleErrorThatNamesItsClass() {
    assertThat(select(Junior.class, "{method: '~Junior#open'}").ruleErrors())
        .singleElement()
        .asString()
        .contains("declared in " + HERE + "Savings. Name that class");
    assertThat(select(Bag.class, "{method: '~Bag#clear'}").ruleErrors())
        .singleElement()
        .asString()
        .contains("declared in java.util.ArrayList");
  }

  @Test
  void aWrongOverloadIsARuleErrorThatListsTheRightOnes() {
    assertThat(select(Account.class, "{method: '~Account#close(long)'}").ruleErrors())
        .singleElement()
        .asString()
        .endsWith("Candidates: close(), close(int).");
  }

  @Test
  void rulesApplyInTheOrderOfTheFileAndThenTheAnnotationsThatTheyDoNotReplace() {
    var post =
        select(
                Remarked.class,
                "{method: '~Remarked#post', name: own}",
                "{method: '~Marked#post', name: note, mode: off}")
            .methods()
            .get(0);
    assertThat(post.matches())
        .extracting(
            match -> match.rule.name + " " + match.rule.mode.name() + " " + match.argumentNames)
        .containsExactly("own ENFORCE [renamed]", "note OFF [id]", "repeat ENFORCE [id]");
  }

  @Test
  void aMethodWhoseRulesAreAllOffIsNotWoven() {
    assertThat(select(Account.class, "{method: '~Account#move', mode: off}").methods())
        .singleElement()
        .matches(move -> !move.needsWeaving());
  }

  @Test
  void anInvalidAnnotationIsAWeavingErrorUnlessARuleReplacesIt() {
    assertThat(select(Mismarked.class).weavingErrors())
        .singleElement()
        .asString()
        .contains("exclusiv");
    assertThat(select(Mismarked.class, "{method: '~Mismarked#post', name: bad}").weavingErrors())
        .isEmpty();
  }

  @Test
  void aSupertypeThatCannotBeReadIsNamedAndTriedAgain() {
    var hidden = new HashSet<>(Set.of(HERE + "Account"));
    var matcher =
        MethodMatcher.of(
            settings("{method: '~Account#move'}"),
            name -> hidden.contains(name) ? null : FILES.read(name));
    assertThat(matcher.match(HERE + "Junior").unreadableTypes()).containsExactly(HERE + "Account");
    hidden.clear();
    assertThat(matcher.match(HERE + "Junior").methods()).hasSize(1);
  }

  @Test
  void generatedProxiesAreKnownByTheirNameOrSuperclass() {
    assertThat(GeneratedProxies.isGenerated("a.Bank$$SpringCGLIB$$0", "a.Bank")).isTrue();
    assertThat(GeneratedProxies.isGenerated("a.Bank$$EnhancerBySpringCGLIB$$1f", "a.Bank"))
        .isTrue();
    assertThat(GeneratedProxies.isGenerated("jdk.proxy1.$Proxy0", Proxy.class.getName())).isTrue();
    assertThat(GeneratedProxies.isGenerated("a.Bank$$anon$1", "a.Bank")).isFalse();
    assertThat(GeneratedProxies.isGenerated("a.PaymentProxy", "a.Bank")).isFalse();
  }

  private static List<String> methods(Class<?> type, String... rules) {
    return select(type, rules).methods().stream()
        .map(selected -> selected.method.toString().replace(HERE, ""))
        .toList();
  }

  private static ClassMatch select(Class<?> type, String... rules) {
    return MethodMatcher.of(settings(rules), FILES).match(type.getName());
  }

  private static Settings settings(String... rules) {
    return RulesFile.parse(
        "store: local\nrules: [" + String.join(", ", rules).replace("~", HERE) + "]\n");
  }
}
