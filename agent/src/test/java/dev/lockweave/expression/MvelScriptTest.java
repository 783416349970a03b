package dev.lockweave.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.key.KeyException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public, because MVEL reads only public classes. */
public class MvelScriptTest {
  public record Parcel(String zone, int weight) {
    public static String refuse() {
      throw new IllegalStateException("nobody is signed in");
    }
  }

  private static final String PARCEL = Parcel.class.getName();

  private final TestCall call =
      TestCall.with("zone", "us", "parcel", new Parcel("eu", 3), "ids", List.of(3, 1, 2))
          .user("'ann'")
          .on(new Parcel("self", 0));

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          zones = ['eu': 1, 'us': 2]; isdef zone ? zones[zone] : 0 => 2
          isdef region ? region : 'none' => none
          def twice(x) { x * 2 }; twice(parcel.weight) => 6
          total = 0; foreach (id : ids) { total += id }; total => 6
          if (parcel.weight > 2) { 'heavy' } else { 'light' } => heavy
          zone = zone.toUpperCase(); zone => US
          args[0] + ':' + user + ':' + this.zone => us:ann:self
          ['b': 2.50, 'a': 1] => [a=1,b=2.5]
          import java.util.TreeSet; new TreeSet(ids).first() => 1
          """)
  void mvelRunsTheScriptAndTheResultIsFormattedAsAnyKey(String script, String key) {
    assertThat(call.key("mvel: " + script)).isEqualTo(key);
  }

  @Test
  void aScriptCanBeAnEachAConditionOrTheUser() {
    assertThat(call.each("mvel: more = [4]; more + ids"))
        .containsExactly("s:1", "s:2", "s:3", "s:4");
    assertThat(call.isTrue("mvel: limit = 2; parcel.weight > limit")).isTrue();
    assertThat(call.user("mvel: name = zone; name + '!'").key("user")).isEqualTo("us!");
  }

  @Test
  void theResultPassesTheChecksOfAnyKey() {
    TestCall opaque = TestCall.with("a", new Object(), "b", null);

    assertThatThrownBy(() -> opaque.key("mvel: b")).hasMessageContaining("is null");
    assertThatThrownBy(() -> opaque.key("mvel: a")).hasMessageContaining("identity");
    assertThatThrownBy(() -> opaque.key("mvel: 'id-' + a")).hasMessageContaining("identity");
    assertThatThrownBy(() -> call.isTrue("mvel: zone")).hasMessageContaining("not true or false");
  }

  @Test
  void aKeyDoesNotDependOnEarlierCalls() {
    MethodSignature signature = new MethodSignature(getClass(), List.of("m"), 1, true, null);
    BoundExpression script = Expression.parse("mvel: String.valueOf(m.x)").bind(signature);

    for (Object value : List.of(1, 2.5, "k", 1L << 40)) {
      assertThat(script.value(null, new Object[] {Map.of("x", value)})).isEqualTo(value.toString());
    }
  }

  @Test
  void theClassPathIsSearchedForANameOnceAndAgainOnlyAfterAFailure() {
    List<String> searched = new ArrayList<>();
    Set<String> unreadable = new HashSet<>();
    ClassLoader application =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          public Class<?> loadClass(String name) throws ClassNotFoundException {
            searched.add(name);
            if (unreadable.contains(name)) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name);
          }
        };
    Class<?> owner =
        Proxy.newProxyInstance(application, new Class<?>[] {Runnable.class}, (p, m, a) -> null)
            .getClass();
    unreadable.add("java.time.Year");
    BoundExpression script =
        Expression.parse("mvel: java.time.Year.of(parcel.weight)")
            .bind(new MethodSignature(owner, List.of("parcel"), 1, true, null));
    Object[] arguments = {new Parcel("eu", 3)};
    assertThatThrownBy(() -> script.value(null, arguments)).isInstanceOf(KeyException.class);
    unreadable.clear();
    assertThat(script.value(null, arguments)).hasToString("3");
    searched.clear();
    assertThat(script.value(null, arguments)).hasToString("3");
    assertThat(searched).doesNotContain("parcel.weight");
  }

  @Test
  void theUserIsComputedOnlyIfTheScriptReadsIt() {
    call.user(PARCEL + ".refuse()");

    assertThat(call.key("mvel: if (zone == 'us') { zone } else { user }")).isEqualTo("us");
    assertThatThrownBy(() -> call.key("mvel: user")).hasMessageContaining("nobody is signed in");
  }

  @Test
  void theApplicationsExceptionIsTheCause() {
    assertThatThrownBy(() -> call.key("mvel: " + PARCEL + ".refuse()"))
        .isInstanceOf(KeyException.class)
        .hasCauseExactlyInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> call.key("mvel: parcel.wieght"))
        .hasMessageContaining("wieght")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a +",
        "a.",
        "(a",
        "if (a) {",
        "'a",
        "a b",
        "com.acme.Keys.of(a",
        "def f(x) { x + }"
      })
  void aSyntaxErrorIsFoundWhenTheScriptIsParsed(String script) {
    assertThatThrownBy(() -> Expression.parseScript(script))
        .isInstanceOf(KeyException.class)
        .message()
        .doesNotContain("\n", "\\u000a", "org.mvel2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"import com.acme.Keys; Keys.of(zone)", "com.acme.Zone z = zone; z.id"})
  void aMissingClassIsReportedOnlyOnceTheMethodsLoaderIsKnown(String script) {
    Expression.parseScript(script);

    assertThatThrownBy(() -> call.key("mvel: " + script)).hasMessageContaining("cannot compile");
  }

  @Test
  void validMvelOutsideTheSubsetIsShownInItsScriptForm() {
    assertThatThrownBy(() -> Expression.parse("['eu': 1][zone]"))
        .hasMessageEndingWith("write {mvel: \"['eu': 1][zone]\"}");
    assertThatThrownBy(() -> Expression.parse("zone +")).message().doesNotContain("mvel");
  }

  @Test
  void checkSaysThatItCannotSeeInside() {
    MethodSignature signature = new MethodSignature(getClass(), List.of("a"), 1, true, null);
    ExpressionChecker checker = new ExpressionChecker(signature, List.of(String.class));

    assertThat(checker.parts("s", TestCall.parse("mvel: b = a;\n  b")))
        .isEqualTo("s:<mvel: b = a; b>");
    assertThat(checker.problems()).isEmpty();
    assertThat(checker.warnings())
        .singleElement()
        .asString()
        .contains("cannot see inside a script");
  }
}
