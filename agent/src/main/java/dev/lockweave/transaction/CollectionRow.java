package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An element of an entity's collection, with its key if the collection is a map. */
final class CollectionRow {
  private final List<ColumnValue> columns;

  /** The element, if it is an entity. */
  private final @Nullable Object member;

  private final int sortKey;

  CollectionRow(List<ColumnValue> key, List<ColumnValue> element, @Nullable Object member) {
    this.columns = new ArrayList<>(key);
    this.columns.addAll(element);
    this.member = member;
    this.sortKey = columns.stream().mapToInt(ColumnValue::sortKey).reduce(0, (a, b) -> 31 * a + b);
  }

  /**
   * Whether someone else has changed a collection's rows since they were loaded.
   *
   * @param isWrittenByThisTransaction true for a member that the transaction itself may have
   *     inserted, moved or deleted since
   */
  static boolean haveChanged(
      List<CollectionRow> loaded,
      List<CollectionRow> stored,
      boolean isOrdered,
      Predicate<Object> isWrittenByThisTransaction) {
    return !areSame(
        withoutOwnWrites(loaded, isOrdered ? stored : null, isWrittenByThisTransaction),
        withoutOwnWrites(stored, isOrdered ? loaded : null, isWrittenByThisTransaction),
        isOrdered,
        PropertyComparison::isSameAsColumn);
  }

  /** A member that is in {@code otherList} too stays, because its place still counts. */
  private static List<CollectionRow> withoutOwnWrites(
      List<CollectionRow> rows,
      @Nullable List<CollectionRow> otherList,
      Predicate<Object> isWrittenByThisTransaction) {
    Set<@Nullable Object> inBoth = Collections.newSetFromMap(new IdentityHashMap<>());
    if (otherList != null) {
      otherList.forEach(row -> inBoth.add(row.member));
    }
    List<CollectionRow> others = new ArrayList<>(rows);
    others.removeIf(
        row ->
            row.member != null
                && !inBoth.contains(row.member)
                && isWrittenByThisTransaction.test(row.member));
    return others;
  }

  static boolean areSame(
      List<CollectionRow> one,
      List<CollectionRow> other,
      boolean isOrdered,
      BiPredicate<Object, Object> same) {
    BiPredicate<CollectionRow, CollectionRow> sameRow =
        (row, otherRow) -> ColumnValue.areSame(row.columns, otherRow.columns, same);
    return isOrdered
        ? PropertyComparison.sameInOrder(one, other, sameRow)
        : PropertyComparison.sameInAnyOrder(sorted(one), sorted(other), sameRow);
  }

  /** Without this, two large sets would take quadratic time to match. */
  private static List<CollectionRow> sorted(List<CollectionRow> rows) {
    List<CollectionRow> sorted = new ArrayList<>(rows);
    sorted.sort(Comparator.comparingInt(row -> row.sortKey));
    return sorted;
  }
}
