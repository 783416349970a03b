package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.expression.TestCall;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public, because MVEL reads only public classes. */
public class ConsumedArgumentTest {
  public static final class NamedStream extends ByteArrayInputStream {
    NamedStream() {
      super(new byte[3]);
    }

    public String getName() {
      return "a.txt";
    }

    public static String nameOf(NamedStream stream) {
      return stream.getName();
    }
  }

  public record Upload(String id, InputStream content) {
    public InputStream reopen() {
      return new ByteArrayInputStream(new byte[] {9});
    }
  }

  private final NamedStream in = new NamedStream();
  private final InputStream held = new ByteArrayInputStream(new byte[3]);
  private final Iterator<Integer> ids = List.of(1, 2).iterator();
  private final Stream<Integer> stream = Stream.of(1, 2);
  private final Iterable<Integer> once = Stream.of(1, 2)::iterator;
  private final TestCall call =
      TestCall.with(
          "file",
          in,
          "ids",
          ids,
          "stream",
          stream,
          "once",
          once,
          "upload",
          new Upload("u", held),
          "parts",
          List.of(held),
          "byName",
          Map.of("part", held, "id", 5),
          "list",
          List.of(4));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file.read()",
        "ids.next()",
        "stream.count()",
        "new java.io.DataInputStream(file).readByte()",
        "upload.content.read()",
        "upload.content().read()",
        "new java.io.DataInputStream(upload.content).readByte()",
        "parts[0].read()",
        "byName['part'].read()",
        "args[1].next()",
        "once.iterator().next()"
      })
  void neitherAnExpressionNorAScriptMayConsumeAnArgument(String key) throws Exception {
    assertRefusedAndLeftUnread(key);
    assertRefusedAndLeftUnread("mvel: " + key);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ids.next",
        "sum = 0; foreach (id : once) { sum += id }; sum",
        "alias = ids; alias.next()",
        "alias = upload; alias.content.read()",
        "def first(x) { x.next() }; first(ids)",
        "n = 1; args[n].next()",
        "all = args; all[1].next()",
        "with (ids) { next() }; 1",
        "ids.?next()"
      })
  void aScriptMayNotConsumeOneInItsOwnWaysEither(String script) throws Exception {
    assertRefusedAndLeftUnread("mvel: " + script);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          file.available() => 3
          file.name => a.txt
          file != null => true
          upload.id => u
          upload.content.available() => 3
          upload.reopen().read() => 9
          byName['id'] => 5
          args[4].id + args.length => u8
          list.iterator().next() => 4
          """)
  void whatLeavesThemUnreadIsAKey(String expression, String key) {
    assertThat(call.key(expression)).isEqualTo(key);
    assertThat(call.key("mvel: " + expression)).isEqualTo(key);
  }

  private void assertRefusedAndLeftUnread(String key) throws Exception {
    assertThatThrownBy(() -> call.key(key)).hasMessageContaining("only once");
    assertThat(List.of(in.available(), held.available())).containsOnly(3);
  }

  @AfterEach
  void theMethodStillFindsEveryElement() {
    assertThat(ids).toIterable().containsExactly(1, 2);
    assertThat(stream.toList()).containsExactly(1, 2);
    assertThat(once.iterator().next()).isOne();
  }

  @Test
  void aStreamMayBePassedToAMethodThatAsksForItsOwnClass() {
    assertThat(call.key(NamedStream.class.getName() + ".nameOf(file)")).isEqualTo("a.txt");
  }
}
