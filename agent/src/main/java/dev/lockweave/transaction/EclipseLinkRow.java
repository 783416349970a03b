package dev.lockweave.transaction;

import static dev.lockweave.transaction.EclipseLinkMappings.attributeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.changeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.column;
import static dev.lockweave.transaction.EclipseLinkMappings.foreignKey;
import static dev.lockweave.transaction.EclipseLinkMappings.foreignKeyFields;
import static dev.lockweave.transaction.EclipseLinkMappings.mappings;
import static dev.lockweave.transaction.EclipseLinkMappings.nameOf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares an entity's row with what its EclipseLink unit of work last read or wrote of it. */
final class EclipseLinkRow {
  private final Object unitOfWork;
  private final Object entity;
  private final Object descriptor;
  private final Object report;

  /** For each column that the report selects, whether a stored value is the loaded one. */
  private final List<Predicate<@Nullable Object>> isAsLoaded = new ArrayList<>();

  EclipseLinkRow(Object unitOfWork, Object entity, Object descriptor) {
    this.unitOfWork = unitOfWork;
    this.entity = entity;
    this.descriptor = descriptor;
    this.report =
        DynamicCalls.create(EclipseLinkEntity.PACKAGE + "queries.ReportQuery", unitOfWork);
  }

  /** {@code changes} is the entity's change set, which has the old value of what was changed. */
  boolean hasChanged(@Nullable Object changes) {
    Object builder = DynamicCalls.get(descriptor, "getObjectBuilder");
    DynamicCalls.call(report, "setReferenceClass", DynamicCalls.get(descriptor, "getJavaClass"));
    DynamicCalls.call(
        report,
        "setSelectionCriteria",
        DynamicCalls.get(builder, "buildPrimaryKeyExpressionFromObject", entity, unitOfWork));
    addColumns(root(), descriptor, entity, changes);
    List<?> rows = (List<?>) DynamicCalls.get(unitOfWork, "executeQuery", report);
    if (rows.isEmpty()) {
      // EclipseLink would not notice that its update or deletion has found no row.
      return !EclipseLinkCriteria.exist(descriptor);
    }
    return IntStream.range(0, isAsLoaded.size())
        .anyMatch(i -> !isAsLoaded.get(i).test(DynamicCalls.call(rows.get(0), "getByIndex", i)));
  }

  /** {@code owner} is null for an embedded value that was loaded from null columns. */
  private void addColumns(
      Object path, Object ownerDescriptor, @Nullable Object owner, @Nullable Object changes) {
    for (Object plain : mappings(ownerDescriptor, "isDirectToFieldMapping")) {
      if (!DynamicCalls.is(plain, "isLazy")) {
        Object change = changeOf(plain, changes);
        Object loaded =
            owner == null
                ? DynamicCalls.call(plain, "getObjectValue", null, unitOfWork)
                : change != null
                    ? DynamicCalls.call(change, "getOldValue")
                    : attributeOf(plain, owner);
        select(
            DynamicCalls.get(path, "get", nameOf(plain)),
            loaded,
            value -> column(plain, value, unitOfWork));
      }
    }
    for (Object reference : mappings(ownerDescriptor, "isOneToOneMapping")) {
      for (Object field : foreignKeyFields(reference)) {
        select(
            DynamicCalls.get(root(), "getField", field),
            owner == null
                ? null
                : loadedForeignKey(reference, field, owner, changeOf(reference, changes)),
            value -> foreignKey(value));
      }
    }
    for (Object embedded : mappings(ownerDescriptor, "isAggregateObjectMapping")) {
      addEmbedded(
          DynamicCalls.get(path, "get", nameOf(embedded)),
          DynamicCalls.get(embedded, "getReferenceDescriptor"),
          attributeOf(embedded, owner),
          changeOf(embedded, changes));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void addEmbedded(
      Object path, Object embeddable, @Nullable Object current, @Nullable Object change) {
    Object oldCopy = change == null ? null : DynamicCalls.call(change, "getOldValue");
    Object changes = change == null ? null : DynamicCalls.call(change, "getChangedObject");
    if (oldCopy != null && oldCopy != current) {
      addColumns(path, embeddable, oldCopy, null);
    } else if (oldCopy == null && changes != null && DynamicCalls.is(changes, "isNew")) {
      addColumns(path, embeddable, null, null);
    } else {
      // A value that was changed in place has no old copy, only a change set of its own.
      addColumns(path, embeddable, current, changes);
    }
  }

  private @Nullable Object loadedForeignKey(
      Object reference, Object field, Object owner, @Nullable Object change) {
    if (change == null) {
      return DynamicCalls.call(reference, "valueFromObject", owner, field, unitOfWork);
    }
    Object oldTarget = DynamicCalls.call(change, "getOldValue");
    return oldTarget == null
        ? null
        : DynamicCalls.call(
            DynamicCalls.get(
                DynamicCalls.get(reference, "getReferenceDescriptor"), "getObjectBuilder"),
            "extractValueFromObjectForField",
            oldTarget,
            ((Map<?, ?>) DynamicCalls.get(reference, "getSourceToTargetKeyFields")).get(field),
            unitOfWork);
  }

  private void select(
      Object expression,
      @Nullable Object loaded,
      Function<@Nullable Object, ColumnValue> toColumn) {
    DynamicCalls.call(report, "addAttribute", "c" + isAsLoaded.size(), expression);
    isAsLoaded.add(
        stored ->
            toColumn
                .apply(loaded)
                .isSameAs(toColumn.apply(stored), PropertyComparison::isSameAsColumn));
  }

  private Object root() {
    return DynamicCalls.get(report, "getExpressionBuilder");
  }
}
