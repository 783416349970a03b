package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.lockweave.expression.KeyGenerator;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.expression.TestCall;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Nodes that run different releases must agree on every key: no expected value here may change. */
class KeyFormatTest {
  private static final Instant NOON = Instant.parse("2024-02-29T12:00:00Z");

  static Stream<Arguments> golden() {
    return Stream.of(
        arguments("a:b%c", "a:b%c"),
        arguments("", ""),
        arguments("库存 😀", "库存 😀"),
        arguments(new StringBuilder("ab"), "ab"),
        arguments('x', "x"),
        arguments(true, "true"),
        arguments((byte) -1, "-1"),
        arguments(Long.MIN_VALUE, "-9223372036854775808"),
        arguments(new AtomicLong(5), "5"),
        arguments(BigInteger.TEN.pow(20), "100000000000000000000"),
        arguments(new BigDecimal("1.00"), "1"),
        arguments(new BigDecimal("0.000"), "0"),
        arguments(new BigDecimal("1E+3"), "1000"),
        arguments(new BigDecimal("-12.50"), "-12.5"),
        arguments(new BigDecimal("10E+999999998"), "1E+999999999"),
        arguments(1.0, "1"),
        arguments(-0.0, "0"),
        arguments(1.1f, "1.1"),
        arguments(0.1 + 0.2, "0.30000000000000004"),
        arguments(1e-7, "0.0000001"),
        arguments(2e23, "200000000000000000000000"),
        arguments(Double.NaN, "NaN"),
        arguments(Model.Status.PAID, "PAID"),
        arguments(new UUID(1, 2), "00000000-0000-0001-0000-000000000002"),
        arguments(String.class, "java.lang.String"),
        arguments(URI.create("urn:a"), "urn:a"),
        arguments(Optional.of(2.50), "2.5"),
        arguments(NOON, "2024-02-29T12:00:00Z"),
        arguments(Date.from(NOON.plusMillis(5)), "2024-02-29T12:00:00.005Z"),
        arguments(Timestamp.from(NOON.plusNanos(1)), "2024-02-29T12:00:00.000000001Z"),
        arguments(NOON.atZone(ZoneId.of("Asia/Shanghai")), "2024-02-29T12:00:00Z"),
        arguments(NOON.atOffset(ZoneOffset.ofHours(-3)), "2024-02-29T12:00:00Z"),
        arguments(
            GregorianCalendar.from(NOON.atZone(ZoneId.of("Asia/Tokyo"))), "2024-02-29T12:00:00Z"),
        arguments(LocalDate.of(2024, 2, 29), "2024-02-29"),
        arguments(LocalDateTime.of(2024, 2, 29, 8, 30), "2024-02-29T08:30"),
        arguments(java.sql.Date.valueOf("2024-02-29"), "2024-02-29"),
        arguments(java.sql.Time.valueOf("08:30:00"), "08:30:00"),
        arguments(TimeZone.getTimeZone("Asia/Tokyo"), "Asia/Tokyo"),
        arguments(new byte[] {1, -1}, "01ff"),
        arguments(new char[] {'a', 'b'}, "ab"),
        arguments(new int[] {2, 1}, "[2,1]"),
        arguments(List.of(2L, 1.0), "[2,1]"),
        arguments(List.of("a,b", List.of("[=%]")), "[a%2Cb,[%5B%3D%25%5D]]"),
        arguments(Set.of(9, 10), "[10,9]"),
        arguments(Map.of("b", 1, "a", Set.of("y", "x")), "[a=[x,y],b=1]"),
        arguments(new Model.Item("a", 2), "Item[sku=a, count=2]"),
        arguments(new Model.Code("a"), "#a"),
        arguments("x".repeat(1024), "x".repeat(1024)),
        arguments(
            "x".repeat(1025), "c6d8e9905300876046729949cc95c2385221270d389176f7234fe7ac00c4e430"));
  }

  @ParameterizedTest(name = "[{index}]")
  @MethodSource("golden")
  void eachKindOfValueHasItsFrozenFormat(Object value, String expected) {
    assertThat(TestCall.with("v", value).key("v")).isEqualTo(expected);
  }

  @Test
  void severalPartsAreEscapedAndALongOneIsHashedAsItWas() {
    assertThat(TestCall.with("a", "1:2", "b", "%3A", "c", "x".repeat(1025)).key("a", "b", "c"))
        .isEqualTo("1%3A2:%253A:c6d8e9905300876046729949cc95c2385221270d389176f7234fe7ac00c4e430");
  }

  @Test
  void aRuleWithoutPartsHasItsStemForAKey() {
    MethodSignature none = new MethodSignature(getClass(), List.of(), 0, true, null);
    assertThat(KeyGenerator.parts("lockweave:job", List.of(), none).of(null, new Object[0]))
        .containsExactly("lockweave:job");
  }

  @Test
  void theDigestOfPlainValuesIsFrozen() {
    assertThat(TestCall.with("a", "Aa", "b", 1.50, "c", null).digest())
        .isEqualTo("s:df3c2d71aeee17615231a989fa0cfdcce880fa1e26363139ebdc40994e423ebf");
  }

  @Test
  void theDigestOfStructuresIsFrozen() {
    TestCall call =
        TestCall.with(
            "a",
            List.of(new Model.Item("a", 2)),
            "b",
            Map.of("k", new byte[] {1}),
            "c",
            Set.of(NOON));
    assertThat(call.user("'ann'").digest())
        .isEqualTo("s:03431e58b05a7b7e30bf9f3b5abcdfbeb987ce18226a428062d6182a4634d472");
  }

  @Test
  void datesAndNumbersIgnoreTheNodesZoneAndLocale() {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Kiritimati"));
      Locale.setDefault(Locale.forLanguageTag("th-TH-u-ca-buddhist-nu-thai"));
      golden()
          .map(Arguments::get)
          .forEach(row -> eachKindOfValueHasItsFrozenFormat(row[0], (String) row[1]));
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }
}
