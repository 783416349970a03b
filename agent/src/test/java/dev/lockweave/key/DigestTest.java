package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockweave.expression.KeyGenerator;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.expression.TestCall;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.StringReader;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.crypto.spec.SecretKeySpec;
import javax.sql.rowset.serial.SerialBlob;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.dom.DOMSource;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DigestTest {
  static final class Bean {
    Object value;
    transient long cache = System.nanoTime();

    Bean(Object value) {
      this.value = value;
    }

    public Object getValue() {
      throw new AssertionError("A getter may load data");
    }

    @Override
    public String toString() {
      throw new AssertionError("So may toString()");
    }
  }

  private static String digest(Object value) {
    return TestCall.with("v", value).digest();
  }

  @Test
  void beansWithoutEqualsAreDigestedByTheirFields() {
    assertThat(digest(new Bean(new BigDecimal("1.0"))))
        .isEqualTo(digest(new Bean(new BigDecimal("1.00"))))
        .isNotEqualTo(digest(new Bean(2)))
        .isNotEqualTo(digest(new Bean(null)));
  }

  @Test
  void valuesWithEqualHashCodesOrEqualTextDiffer() {
    assertThat(Stream.of("Aa", "BB", 1, "1", null, "null", "\ud800", "?").map(DigestTest::digest))
        .doesNotHaveDuplicates();
  }

  @Test
  void theMethodAndTheUserArePartOfTheDigest() {
    MethodSignature none = new MethodSignature(getClass(), List.of(), 0, true, null);
    assertThat(KeyGenerator.digest("s", "pay", none).of(null, new Object[0]))
        .isNotEqualTo(KeyGenerator.digest("s", "refund", none).of(null, new Object[0]));
    assertThat(TestCall.with("user", 1).user("'ann'").digest())
        .isNotEqualTo(TestCall.with("user", 1).user("'bob'").digest());
  }

  @Test
  void anObjectWithOnlyTransientFieldsCountsByItsText() {
    final class Packed {
      final transient int value;

      Packed(int value) {
        this.value = value;
      }

      @Override
      public String toString() {
        return "packed " + value;
      }
    }
    assertThat(digest(new Packed(1)))
        .isEqualTo(digest(new Packed(1)))
        .isNotEqualTo(digest(new Packed(2)));
  }

  @Test
  void cyclesEndAndKeepTheirContent() {
    assertThat(digest(cycle("a"))).isEqualTo(digest(cycle("a"))).isNotEqualTo(digest(cycle("b")));
  }

  private static Bean cycle(String text) {
    Bean parent = new Bean(null);
    parent.value = Set.of(new Bean(parent), text);
    return parent;
  }

  @Test
  void sharingAnObjectIsTheSameAsCopyingIt() {
    Bean shared = new Bean(1);
    assertThat(digest(List.of(shared, shared)))
        .isEqualTo(digest(List.of(new Bean(1), new Bean(1))));
  }

  @Test
  void theCallsContextIsIgnoredAndABufferIsLeftUnread() {
    ByteBuffer buffer = ByteBuffer.allocate(3);

    assertThat(TestCall.with("a", request(), "b", new Bean(System.out), "c", buffer).digest())
        .isEqualTo(
            TestCall.with("a", request(), "b", new Bean(new SimpleDateFormat()), "c", new byte[3])
                .digest());
    assertThat(buffer.remaining()).isEqualTo(3);
  }

  static Stream<Object> unreadable() throws Exception {
    Iterable<Integer> supplied = () -> List.of(1).iterator();
    final class Attachment implements Closeable {
      @Override
      public void close() {}
    }
    final class Corner extends java.awt.Point {
      private static final long serialVersionUID = 1L;
    }
    return Stream.<Object>of(
            DocumentBuilderFactory.newInstance().newDocumentBuilder().newDocument(),
            new DOMSource(),
            new ByteArrayInputStream(new byte[1]),
            new StringReader("a"),
            Stream.of(1),
            List.of(1).iterator(),
            supplied,
            CompletableFuture.completedFuture(1),
            IntBuffer.allocate(1),
            new SecretKeySpec(new byte[1], "AES"),
            new SerialBlob(new byte[1]),
            new Attachment(),
            new Corner(),
            Proxy.newProxyInstance(
                DigestTest.class.getClassLoader(),
                new Class<?>[] {Comparable.class},
                (proxy, method, args) -> null))
        .map(value -> Named.of(value.getClass().getName(), value));
  }

  @ParameterizedTest
  @MethodSource("unreadable")
  void contentThatCannotBeSeenAsksForAKeyEvenBesideOtherContent(Object value) {
    assertThatThrownBy(TestCall.with("id", 7, "v", new Bean(value))::digest)
        .isInstanceOf(KeyException.class)
        .hasMessageContaining("cannot be compared. Give the rule a 'key'");
  }

  @Test
  void valuesOfTheJdkCountByTheirText() {
    assertThat(
            Stream.of(
                    LocalDate.EPOCH,
                    Duration.ofDays(1),
                    URI.create("a:b"),
                    Path.of("a"),
                    Locale.UK,
                    Currency.getInstance("EUR"),
                    OptionalInt.of(1),
                    new AtomicBoolean(),
                    StandardCharsets.UTF_8,
                    Instant.EPOCH,
                    ZoneId.of("Asia/Tokyo"))
                .map(DigestTest::digest))
        .doesNotHaveDuplicates();
  }

  @Test
  void theFieldsThatASubclassAddsToACollectionCount() {
    final class Page extends ArrayList<String> {
      private static final long serialVersionUID = 1L;
      final int number;

      Page(int number) {
        this.number = number;
      }
    }

    assertThat(digest(new Page(1)))
        .isEqualTo(digest(new Page(1)))
        .isNotEqualTo(digest(new Page(2)));
  }

  @Test
  void theVariablesThatAnAnonymousClassCapturesCount() {
    assertThat(digest(capturing(1)))
        .isEqualTo(digest(capturing(1)))
        .isNotEqualTo(digest(capturing(2)));
  }

  private static Object capturing(int id) {
    return new Object() {
      @Override
      public String toString() {
        return "request " + id;
      }
    };
  }

  @Test
  void withNothingButSkippedArgumentsTheCallFailsAndAsksForAKey() {
    Runnable lambda = () -> {};
    TestCall call =
        TestCall.with("a", request(), "b", new Bean(System.out), "c", lambda, "d", new Object());
    assertThatThrownBy(call.user("'ann'")::digest)
        .isInstanceOf(KeyException.class)
        .hasMessageContaining("Give the rule a 'key'");
  }

  @Test
  void argumentsPastALimitAreRefused() {
    assertThatThrownBy(() -> digest(Collections.nCopies(Integer.MAX_VALUE, 1)))
        .hasMessageContaining("1,000,000 values");
    assertThatThrownBy(() -> digest(Collections.nCopies(65, new byte[1 << 20])))
        .hasMessageContaining("64 Mi");
    Bean chain = Stream.iterate(new Bean(1), Bean::new).skip(200).findFirst().orElseThrow();
    assertThatThrownBy(() -> digest(chain)).hasMessageContaining("200 deep");
  }

  private static Object request() {
    Object untouchable =
        Proxy.newProxyInstance(
            DigestTest.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            (proxy, method, args) -> {
              throw new AssertionError(method);
            });
    return new HttpServletRequestWrapper((HttpServletRequest) untouchable) {
      final long received = System.nanoTime();
    };
  }
}
