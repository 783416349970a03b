package dev.lockweave.transaction;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads objects and change sets through EclipseLink's mappings, one for each attribute. */
final class EclipseLinkMappings {
  private EclipseLinkMappings() {}

  /** The mappings for which the method named {@code kind} returns true. */
  static List<Object> mappings(Object descriptor, String kind) {
    List<Object> mappings = new ArrayList<>((List<?>) DynamicCalls.get(descriptor, "getMappings"));
    mappings.removeIf(mapping -> !DynamicCalls.is(mapping, kind));
    return mappings;
  }

  static Object nameOf(Object mapping) {
    return DynamicCalls.get(mapping, "getAttributeName");
  }

  static boolean isLoaded(Object mapping, Object owner) {
    return DynamicCalls.is(mapping, "isAttributeValueFromObjectInstantiated", owner);
  }

  static @Nullable Object attributeOf(Object mapping, @Nullable Object owner) {
    return owner == null ? null : DynamicCalls.call(mapping, "getAttributeValueFromObject", owner);
  }

  static @Nullable Object changeOf(Object mapping, @Nullable Object changeSet) {
    return changeSet == null
        ? null
        : DynamicCalls.call(changeSet, "getChangesForAttributeNamed", nameOf(mapping));
  }

  static ColumnValue column(Object mapping, @Nullable Object value, Object unitOfWork) {
    return new ColumnValue(
        value, plain -> DynamicCalls.call(mapping, "getFieldValue", plain, unitOfWork));
  }

  /** The columns in which a to-one association stores its target's key. */
  static List<?> foreignKeyFields(Object mapping) {
    return DynamicCalls.is(mapping, "isForeignKeyRelationship")
            && !DynamicCalls.is(mapping, "hasRelationTable")
            && !DynamicCalls.is(mapping, "isReadOnly")
        ? (List<?>) DynamicCalls.get(mapping, "getForeignKeyFields")
        : Collections.emptyList();
  }

  /** A driver and an entity may use different classes for one number. */
  static ColumnValue foreignKey(@Nullable Object value) {
    return ColumnValue.of(
        value instanceof Number
            ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
            : value instanceof UUID || value instanceof Character ? value.toString() : value);
  }
}
