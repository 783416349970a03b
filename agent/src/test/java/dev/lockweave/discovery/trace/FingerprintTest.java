package dev.lockweave.discovery.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FingerprintTest {
  @Test
  void oneValueHasOneFingerprintWhateverItsType() {
    UUID id = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");

    assertThat(
            Stream.of(7, 7L, (short) 7, 7.0, 7f, "7", new BigDecimal("7.00")).map(Fingerprint::of))
        .containsOnly(7L);
    assertThat(Fingerprint.of(new BigDecimal("12.10"))).isEqualTo(Fingerprint.of(12.1f));
    assertThat(Fingerprint.of(id)).isEqualTo(Fingerprint.of(id.toString()));
    assertThat(Fingerprint.of(TimeUnit.DAYS)).isEqualTo(Fingerprint.of("DAYS"));
  }

  @Test
  void differentValuesDiffer() {
    assertThat(Stream.of(7, "007", "a", "b", 7.5, -7, null).map(Fingerprint::of))
        .doesNotHaveDuplicates();
  }

  @Test
  void aNumberWithAHugeExponentIsNeverExpanded() {
    assertThat(Fingerprint.of(new BigDecimal("1e-999999999"))).isEqualTo(Fingerprint.NONE);
    assertThat(Fingerprint.of(BigInteger.ONE.shiftLeft(100_000))).isEqualTo(Fingerprint.NONE);
  }

  @Test
  void runsNoCodeOfTheApplications() {
    Object hostile =
        new BigDecimal(7) {
          @Override
          public double doubleValue() {
            throw new AssertionError();
          }
        };

    assertThat(Fingerprint.of(hostile)).isEqualTo(Fingerprint.NONE);
  }
}
