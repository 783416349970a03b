package dev.lockweave.transaction;

import static dev.lockweave.transaction.PropertyComparison.isExactlySame;
import static dev.lockweave.transaction.PropertyComparison.isSameAsColumn;
import static dev.lockweave.transaction.PropertyComparison.sameInAnyOrder;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.junit.jupiter.api.Test;

class PropertyComparisonTest {
  private static final class NoEquals {
    Object part;

    NoEquals(Object part) {
      this.part = part;
    }
  }

  @Test
  void aClassWithoutEqualsIsComparedByItsFields() {
    Object value = singletonMap("k", asList(new NoEquals(new int[] {1})));
    assertThat(isExactlySame(value, singletonMap("k", asList(new NoEquals(new int[] {1})))))
        .isTrue();
    assertThat(isExactlySame(value, singletonMap("k", asList(new NoEquals(new int[] {2})))))
        .isFalse();
    assertThat(isExactlySame(Thread.State.NEW, Thread.State.BLOCKED)).isFalse();
  }

  @Test
  void orderCountsInAListButNotInASetOrAmongRows() {
    NoEquals one = new NoEquals(1);
    NoEquals two = new NoEquals(2);
    assertThat(isExactlySame(asList(one, two), asList(two, one))).isFalse();
    assertThat(
            isExactlySame(
                new HashSet<>(asList(one, two)),
                new HashSet<>(asList(new NoEquals(2), new NoEquals(1)))))
        .isTrue();
    assertThat(sameInAnyOrder(asList(1, null, 2), asList(2, 1, null), Objects::equals)).isTrue();
    assertThat(sameInAnyOrder(asList(1, 1, 2), asList(1, 2, 2), Objects::equals)).isFalse();
  }

  @Test
  void aClassOfTheJdkWithoutEqualsIsComparedByItsSerialForm() {
    assertThat(isExactlySame(Pattern.compile("a"), Pattern.compile("a"))).isTrue();
    assertThat(isExactlySame(Pattern.compile("a"), Pattern.compile("b"))).isFalse();
    assertThat(isExactlySame(new long[] {1}, new long[] {2})).isFalse();
  }

  @Test
  void aCycleIsFollowedOnce() {
    NoEquals one = new NoEquals("");
    NoEquals other = new NoEquals("");
    one.part = asList(one, one);
    other.part = asList(other, other);
    assertThat(isExactlySame(one, other)).isTrue();
  }

  @Test
  void onlyAColumnMayRound() {
    Object written = new NoEquals(new BigDecimal("1.004"));
    Object stored = new NoEquals(new BigDecimal("1.00"));
    assertThat(isSameAsColumn(written, stored)).isTrue();
    assertThat(isExactlySame(written, stored)).isFalse();
  }

  @Test
  void aLargeObjectIsComparedWithItsColumnByItsContents() throws SQLException {
    SerialClob text = new SerialClob("ab".toCharArray());
    assertThat(isSameAsColumn(text, new SerialClob("ab".toCharArray()))).isTrue();
    assertThat(isSameAsColumn(text, new SerialClob("abc".toCharArray()))).isFalse();
    assertThat(isSameAsColumn(new SerialBlob(new byte[] {1}), new SerialBlob(new byte[] {2})))
        .isFalse();
  }
}
