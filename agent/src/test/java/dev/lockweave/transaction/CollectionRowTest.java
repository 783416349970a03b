package dev.lockweave.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollectionRowTest {
  /** Each name is also a member, as an entity would be. */
  private static List<CollectionRow> rows(List<?> names) {
    return names.stream()
        .map(
            name ->
                new CollectionRow(
                    Collections.emptyList(), Arrays.asList(ColumnValue.of(name)), name))
        .collect(Collectors.toList());
  }

  private static List<CollectionRow> rows(String... names) {
    return rows(Arrays.asList(names));
  }

  @Test
  void aMemberThatTheTransactionInsertedOrDeletedIsNoChange() {
    assertThat(
            CollectionRow.haveChanged(rows("a", "b"), rows("own", "a", "b"), true, "own"::equals))
        .isFalse();
    assertThat(CollectionRow.haveChanged(rows("a", "own"), rows("a"), false, "own"::equals))
        .isFalse();
    assertThat(CollectionRow.haveChanged(rows("a"), rows("a", "b"), false, "own"::equals)).isTrue();
  }

  @Test
  void thePlaceOfAMemberThatTheTransactionUpdatedStillCounts() {
    assertThat(CollectionRow.haveChanged(rows("a", "own"), rows("own", "a"), true, "own"::equals))
        .isTrue();
  }

  @Test
  void rowsInAnotherOrderAreEachComparedOnce() {
    List<Integer> numbers = IntStream.range(0, 1000).boxed().collect(Collectors.toList());
    List<Integer> shuffled = new ArrayList<>(numbers);
    Collections.shuffle(shuffled, new Random(1));
    AtomicInteger comparisons = new AtomicInteger();
    BiPredicate<Object, Object> counting =
        (one, other) -> {
          comparisons.incrementAndGet();
          return one.equals(other);
        };
    assertThat(CollectionRow.areSame(rows(numbers), rows(shuffled), false, counting)).isTrue();
    assertThat(comparisons).hasValue(1000);
  }
}
