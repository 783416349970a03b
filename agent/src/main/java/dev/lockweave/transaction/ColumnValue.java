package dev.lockweave.transaction;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One plain value of an entity or of a collection's element. */
final class ColumnValue {
  private final @Nullable Object value;
  private final UnaryOperator<@Nullable Object> toStoredForm;
  private @Nullable Object storedForm;

  /** The function gives what the ORM would send to the database for a value, or null. */
  ColumnValue(@Nullable Object value, UnaryOperator<@Nullable Object> toStoredForm) {
    this.value = value;
    this.toStoredForm = toStoredForm;
  }

  static ColumnValue of(@Nullable Object value) {
    return new ColumnValue(value, unconverted -> null);
  }

  boolean isNull() {
    return value == null;
  }

  /**
   * Either form may differ where the other does not: an object can have state that its column
   * lacks, and an encrypted column is different each time it is written.
   */
  boolean isSameAs(ColumnValue other, BiPredicate<Object, Object> same) {
    if (value == null || other.value == null) {
      return value == null && other.value == null;
    }
    if (same.test(value, other.value)) {
      return true;
    }
    Object stored = storedForm();
    Object otherStored = other.storedForm();
    return stored != null && otherStored != null && same.test(stored, otherStored);
  }

  private @Nullable Object storedForm() {
    if (storedForm == null && !PropertyComparison.isLob(value)) {
      storedForm = toStoredForm.apply(value);
    }
    return storedForm;
  }

  static boolean areSame(
      List<ColumnValue> one, List<ColumnValue> other, BiPredicate<Object, Object> same) {
    return one.size() == other.size()
        && IntStream.range(0, one.size()).allMatch(i -> one.get(i).isSameAs(other.get(i), same));
  }

  /** Usually equal for values that are the same. An application's class may have no hash code. */
  int sortKey() {
    return value != null && value.getClass().getName().startsWith("java.") ? value.hashCode() : 0;
  }
}
