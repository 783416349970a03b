package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares and copies the values of Hibernate's types. Hibernate's own comparison is not enough,
 * because it always finds LOBs and values that have no {@code equals} changed.
 */
final class HibernateValues {
  private final Object session;

  HibernateValues(Object session) {
    this.session = session;
  }

  static boolean isEntity(Object type) {
    return DynamicCalls.is(type, "isEntityType");
  }

  /** A reference to an entity of any class. It also counts as embedded, with two parts. */
  static boolean isAny(Object type) {
    return DynamicCalls.is(type, "isAnyType");
  }

  static boolean isEmbedded(Object type) {
    return DynamicCalls.is(type, "isComponentType");
  }

  /** A group of its owner's own properties, such as {@code <properties>}. It has no object. */
  static boolean isPropertyGroup(Object type) {
    return isEmbedded(type) && DynamicCalls.is(type, "isEmbedded");
  }

  static boolean isCollection(Object type) {
    return DynamicCalls.is(type, "isCollectionType");
  }

  static Object[] partsOf(Object embeddedType) {
    return (Object[]) DynamicCalls.get(embeddedType, "getSubtypes");
  }

  /** An enhanced entity has this in place of a lazy property that it has not read yet. */
  static boolean isUnfetched(@Nullable Object value) {
    return value != null && value.getClass().getName().contains(".LazyPropertyInitializer");
  }

  /** Collections are compared by identity. A part that cannot be compared counts as the same. */
  @SuppressWarnings("ReferenceEquality")
  boolean differ(
      Object type,
      @Nullable Object known,
      @Nullable Object other,
      BiPredicate<Object, Object> same) {
    if (known == other || isUnfetched(known) || isUnfetched(other) || isCollection(type)) {
      return known != other;
    }
    if (isEmbedded(type)) {
      Object[] parts = partsOf(type);
      return IntStream.range(0, parts.length)
          .anyMatch(i -> differ(parts[i], part(type, known, i), part(type, other, i), same));
    }
    return !areSame(type, known, other, same) && (other == null || isComparable(type, known));
  }

  /** False if the value differs from its own copy, both as an object and as a column. */
  boolean isComparable(Object type, @Nullable Object value) {
    if (value == null || isUnfetched(value) || DynamicCalls.is(type, "isAssociationType")) {
      return true;
    }
    if (isEmbedded(type)) {
      Object[] parts = partsOf(type);
      return IntStream.range(0, parts.length)
          .allMatch(i -> isComparable(parts[i], part(type, value, i)));
    }
    return PropertyComparison.isLob(value)
        || areSame(type, value, copy(type, value), PropertyComparison::isExactlySame);
  }

  private boolean areSame(
      Object type, @Nullable Object one, @Nullable Object other, BiPredicate<Object, Object> same) {
    return (one != null && other != null && DynamicCalls.is(type, "isSame", one, other))
        || ColumnValue.areSame(columnsOf(type, one), columnsOf(type, other), same);
  }

  /** Takes embedded values apart, and gives an entity's identifier in its place. */
  List<ColumnValue> columnsOf(Object type, @Nullable Object value) {
    List<ColumnValue> columns = new ArrayList<>();
    if (isEmbedded(type)) {
      Object[] parts = partsOf(type);
      for (int i = 0; i < parts.length; i++) {
        columns.addAll(columnsOf(parts[i], part(type, value, i)));
      }
    } else if (isEntity(type)) {
      columns.add(ColumnValue.of(value == null ? null : identifierOf(value)));
    } else if (!isCollection(type)) {
      columns.add(new ColumnValue(value, plain -> storedForm(type, plain)));
    }
    return columns;
  }

  private @Nullable Object storedForm(Object type, @Nullable Object value) {
    return BoundParameters.record(
        statement -> DynamicCalls.call(type, "nullSafeSet", statement, value, 1, session));
  }

  /** It loads no proxy. An entity that has no identifier yet stands for itself. */
  Object identifierOf(Object entity) {
    Object id = DynamicCalls.call(session, "getContextEntityIdentifier", entity);
    if (id == null) {
      Object persister = DynamicCalls.get(session, "getEntityPersister", null, entity);
      id = DynamicCalls.call(persister, "getIdentifier", entity, session);
    }
    return id != null ? id : entity;
  }

  @Nullable Object part(Object embeddedType, @Nullable Object value, int index) {
    return value == null
        ? null
        : DynamicCalls.call(embeddedType, "getPropertyValue", value, index, session);
  }

  /** Hibernate's setter for a property group does nothing, so its parts have to be set. */
  void setParts(Object groupType, Object owner, Object[] parts, boolean isBeforeVersion6) {
    if (isBeforeVersion6) {
      Object mode = DynamicCalls.get(groupType, "getEntityMode");
      DynamicCalls.call(groupType, "setPropertyValues", owner, parts, mode);
    } else {
      DynamicCalls.call(groupType, "setPropertyValues", owner, parts);
    }
  }

  @Nullable Object copy(Object type, @Nullable Object value) {
    return DynamicCalls.call(type, "deepCopy", value, DynamicCalls.get(session, "getFactory"));
  }
}
