package dev.lockweave.transaction;

import static dev.lockweave.transaction.EclipseLinkMappings.attributeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.column;
import static dev.lockweave.transaction.EclipseLinkMappings.foreignKey;
import static dev.lockweave.transaction.EclipseLinkMappings.foreignKeyFields;
import static dev.lockweave.transaction.EclipseLinkMappings.mappings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns an EclipseLink collection into rows, either from its elements or from the database. */
final class EclipseLinkCollectionRows {
  private final Object unitOfWork;
  private final Object mapping;
  private final Object containerPolicy;
  private final Set<Object> withUnknownKey;

  /** The keys of the members in {@code withUnknownKey} are left out. */
  EclipseLinkCollectionRows(Object unitOfWork, Object mapping, Set<Object> withUnknownKey) {
    this.unitOfWork = unitOfWork;
    this.mapping = mapping;
    this.containerPolicy = DynamicCalls.get(mapping, "getContainerPolicy");
    this.withUnknownKey = withUnknownKey;
  }

  static Collection<?> elementsOf(Object collection) {
    return collection instanceof Map
        ? ((Map<?, ?>) collection).entrySet()
        : (Collection<?>) collection;
  }

  /** Takes a collection's elements, or a map's entries. */
  List<CollectionRow> of(Collection<?> elements) {
    boolean isMap = DynamicCalls.is(containerPolicy, "isMapPolicy");
    List<CollectionRow> rows = new ArrayList<>();
    for (Object each : elements) {
      Object element = isMap ? ((Map.Entry<?, ?>) each).getValue() : each;
      List<ColumnValue> key =
          hasKeyColumns() && !withUnknownKey.contains(element)
              ? keyColumns(((Map.Entry<?, ?>) each).getKey())
              : Collections.emptyList();
      if (hasEmbeddedElements()) {
        rows.add(new CollectionRow(key, embeddedColumns(mapping, element, null), null));
      } else if (DynamicCalls.is(mapping, "isDirectCollectionMapping")) {
        rows.add(new CollectionRow(key, Arrays.asList(column(mapping, element, unitOfWork)), null));
      } else if (element != null) {
        rows.add(new CollectionRow(key, keyColumns(element), element));
      }
    }
    return rows;
  }

  /** Runs the query with which EclipseLink loads the collection. */
  List<CollectionRow> read(Object owner, Object ownerDescriptor) {
    String writeTypes = EclipseLinkEntity.PACKAGE + "mappings.DatabaseMapping$WriteType";
    Object ownerRow =
        DynamicCalls.get(
            DynamicCalls.get(ownerDescriptor, "getObjectBuilder"),
            "buildRow",
            owner,
            unitOfWork,
            DynamicCalls.constant(writeTypes, mapping, "UNDEFINED"));
    Object query = DynamicCalls.get(mapping, "getSelectionQuery");
    Object built = DynamicCalls.call(query, "getDescriptor");
    return hasEmbeddedElements()
            || (built != null && DynamicCalls.is(built, "isDescriptorTypeAggregate"))
        ? readColumns(DynamicCalls.get(query, "clone"), ownerRow)
        : of(elementsOf(DynamicCalls.get(unitOfWork, "executeQuery", query, ownerRow)));
  }

  /**
   * For embedded elements or keys. If the query built them, it would register them as if they were
   * entities, or put uncommitted entities that they refer to into the shared cache.
   */
  private List<CollectionRow> readColumns(Object query, Object ownerRow) {
    DynamicCalls.call(query, "checkPrepare", unitOfWork, ownerRow);
    DynamicCalls.call(query, "setSession", unitOfWork);
    DynamicCalls.call(query, "setTranslationRow", ownerRow);
    DynamicCalls.call(query, "prepareForExecution");
    List<Object> records =
        new ArrayList<>(
            (List<?>)
                DynamicCalls.get(DynamicCalls.get(query, "getQueryMechanism"), "selectAllRows"));
    Object order = DynamicCalls.call(mapping, "getListOrderField");
    if (order != null) {
      records.sort(Comparator.comparingLong(record -> placeOf(((Map<?, ?>) record).get(order))));
    }
    List<CollectionRow> rows = new ArrayList<>();
    for (Object record : records) {
      List<ColumnValue> key =
          hasKeyColumns()
              ? keyColumns(
                  DynamicCalls.call(
                      containerPolicy, "buildKey", record, query, null, unitOfWork, true))
              : Collections.emptyList();
      rows.add(new CollectionRow(key, elementColumns((Map<?, ?>) record), null));
    }
    return rows;
  }

  private List<ColumnValue> elementColumns(Map<?, ?> record) {
    if (hasEmbeddedElements()) {
      return embeddedColumns(mapping, null, record);
    }
    Object stored = record.get(DynamicCalls.get(mapping, "getDirectField"));
    Object element = DynamicCalls.call(mapping, "getObjectValue", stored, unitOfWork);
    return Arrays.asList(column(mapping, element, unitOfWork));
  }

  private static long placeOf(@Nullable Object orderColumn) {
    return orderColumn == null ? Long.MAX_VALUE : ((Number) orderColumn).longValue();
  }

  /** Takes the columns from {@code record} if there is one, and otherwise from {@code value}. */
  private List<ColumnValue> embeddedColumns(
      Object embedded, @Nullable Object value, @Nullable Map<?, ?> record) {
    Object descriptor = DynamicCalls.get(embedded, "getReferenceDescriptor");
    List<ColumnValue> columns = new ArrayList<>();
    for (Object plain : mappings(descriptor, "isDirectToFieldMapping")) {
      if (!DynamicCalls.is(plain, "isReadOnly")) {
        // An absent value gets the defaults that its null columns would give it.
        Object part =
            value != null
                ? attributeOf(plain, value)
                : DynamicCalls.call(
                    plain,
                    "getObjectValue",
                    record == null ? null : record.get(DynamicCalls.get(plain, "getField")),
                    unitOfWork);
        columns.add(column(plain, part, unitOfWork));
      }
    }
    for (Object reference : mappings(descriptor, "isOneToOneMapping")) {
      for (Object field : foreignKeyFields(reference)) {
        columns.add(
            foreignKey(
                value != null
                    ? DynamicCalls.call(reference, "valueFromObject", value, field, unitOfWork)
                    : record == null ? null : record.get(field)));
      }
    }
    for (Object nested : mappings(descriptor, "isAggregateObjectMapping")) {
      columns.addAll(embeddedColumns(nested, attributeOf(nested, value), record));
    }
    return columns;
  }

  /** An entity is compared by its primary key, and anything else as it is. */
  private List<ColumnValue> keyColumns(@Nullable Object key) {
    Object descriptor =
        key == null ? null : DynamicCalls.call(unitOfWork, "getClassDescriptor", key);
    if (descriptor == null || DynamicCalls.is(descriptor, "isDescriptorTypeAggregate")) {
      return Arrays.asList(ColumnValue.of(key));
    }
    Object id =
        DynamicCalls.call(
            DynamicCalls.get(descriptor, "getObjectBuilder"),
            "extractPrimaryKeyFromObject",
            key,
            unitOfWork);
    boolean isComposite =
        id != null && id.getClass().getName().startsWith(EclipseLinkEntity.PACKAGE);
    return Arrays.asList(
        ColumnValue.of(id != null && isComposite ? DynamicCalls.get(id, "getPrimaryKey") : id));
  }

  /** The keys of any other map are a property of its members. */
  private boolean hasKeyColumns() {
    return DynamicCalls.is(containerPolicy, "isMappedKeyMapPolicy");
  }

  private boolean hasEmbeddedElements() {
    return DynamicCalls.is(mapping, "isAggregateCollectionMapping");
  }
}
