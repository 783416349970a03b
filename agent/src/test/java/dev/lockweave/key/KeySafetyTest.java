package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.expression.ExpressionChecker;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.expression.TestCall;
import dev.lockweave.key.Model.Status;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** A key never depends on identity, never consumes an argument, and never exhausts the heap. */
class KeySafetyTest {
  record Cart(List<Integer> ids) implements Iterable<Integer> {
    @Override
    public Iterator<Integer> iterator() {
      return Collections.unmodifiableList(ids).iterator();
    }
  }

  record Cursor(Iterable<Integer> rows) implements Iterable<Integer> {
    @Override
    public Iterator<Integer> iterator() {
      return rows.iterator();
    }
  }

  @Test
  void theJdksIdentityMethodsAreRefused() {
    assertThatThrownBy(() -> TestCall.with("o", "a").key("System.identityHashCode(o)"))
        .hasMessageContaining("identity hash");
    assertThat(check("System.identityHashCode(o)", String.class).problems()).hasSize(1);
  }

  @Test
  void aSetIsNotPrintedInAnOrderThatDiffersBetweenNodes() {
    for (Object set : List.of(new HashSet<>(EnumSet.allOf(Status.class)), Set.of("a", "b"))) {
      assertThatThrownBy(() -> TestCall.with("o", List.of(set)).key("o.toString()"))
          .hasMessageContaining("order differs");
    }
    assertThat(TestCall.with("o", new HashSet<>(List.of("b", "a"))).key("o.toString()"))
        .isEqualTo("[a, b]");
  }

  @Test
  void aValueWhoseTextHidesItsContentIsNoKey() throws Exception {
    Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument();

    for (Object value : List.of(document, ByteBuffer.allocate(1))) {
      assertThatThrownBy(() -> TestCall.with("o", value).key("o"))
          .hasMessageContaining("does not show its content");
    }
    for (Class<?> type : List.of(Document.class, InputStream.class)) {
      ExpressionChecker checker = checker(type);
      checker.digest("s");
      assertThat(checker.problems()).singleElement().asString().contains("Give the rule a 'key'");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"o", "($ in o)", "o contains 2", "o.iterator().next()", "mvel: o"})
  void anIterableThatMayBeReadableOnlyOnceIsLeftUnread(String each) {
    Iterable<Integer> once = Stream.of(1, 2)::iterator;

    for (Object value : List.of(once, new Cursor(once))) {
      assertThatThrownBy(() -> TestCall.with("o", value).each(each))
          .hasMessageContaining("only once");
    }
    List<Integer> seenByTheBody = new ArrayList<>();
    once.forEach(seenByTheBody::add);
    assertThat(seenByTheBody).containsExactly(1, 2);
  }

  @Test
  void anIterableThatWrapsACollectionGivesItsElements() {
    assertThat(TestCall.with("o", new Cursor(new Cart(List.of(2, 1)))).each("o"))
        .containsExactly("s:1", "s:2");
    ExpressionChecker checker = checker(Iterable.class);
    checker.each("s", TestCall.parse("o"));
    assertThat(checker.warnings()).singleElement().asString().contains("declared as an Iterable");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "in.read()",
        "ids.next()",
        "stream.count()",
        "new java.io.DataInputStream(in).readByte()"
      })
  void anArgumentThatIsAStreamIsLeftUnread(String key) {
    ByteArrayInputStream in = new ByteArrayInputStream(new byte[3]);
    TestCall call =
        TestCall.with(
            "in", in, "ids", List.of(1).iterator(), "stream", Stream.of(1), "list", List.of(4));

    assertThatThrownBy(() -> call.key(key)).hasMessageContaining("only once");
    assertThat(call.key("in.available()", "list.iterator().next()", "list.stream().count()"))
        .isEqualTo("3:4:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "o",
        "'a' + o",
        "o.toString()",
        "String.valueOf(o)",
        "o.hashCode()",
        "o == 'a'",
        "o == empty",
        "o ~= 'a'",
        "'a' contains o",
        "o soundslike 'a'"
      })
  void listsThatShareTheirElementsAreRefused(String key) {
    for (Object leaf : List.of(1, "x".repeat(10_000))) {
      Object nested = leaf;
      for (int level = 0; level < 30; level++) {
        nested = List.of(nested, nested);
      }
      TestCall call = TestCall.with("o", nested);

      if (key.equals("o == empty")) {
        assertThat(call.isTrue(key)).isFalse();
      } else {
        assertThatThrownBy(() -> call.key(key)).hasMessageContaining("holds more than");
      }
    }
  }

  @Test
  void anArgumentCannotBreakTheLineOfAMessage() {
    assertThatThrownBy(() -> TestCall.with("o", "1\nERROR forged").key("Long.parseLong(o)"))
        .message()
        .contains("forged")
        .doesNotContain("\n");
  }

  static ExpressionChecker check(String key, Type parameter) {
    ExpressionChecker checker = checker(parameter);
    checker.parts("s", TestCall.parse(key));
    return checker;
  }

  private static ExpressionChecker checker(Type parameter) {
    return new ExpressionChecker(
        new MethodSignature(KeySafetyTest.class, List.of("o"), 1, true, null), List.of(parameter));
  }
}
