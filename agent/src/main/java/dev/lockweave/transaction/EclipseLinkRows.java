package dev.lockweave.transaction;

import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compares an entity's rows with what its EclipseLink unit of work last read or wrote of them. */
final class EclipseLinkRows {
  private final Object unitOfWork;
  private final Object entity;
  private final Object descriptor;

  EclipseLinkRows(Object unitOfWork, Object entity, Object descriptor) {
    this.unitOfWork = unitOfWork;
    this.entity = entity;
    this.descriptor = descriptor;
  }

  /** Compares the plain and the embedded values. {@code changes} is the entity's change set. */
  boolean haveColumnsChanged(Object changes) {
    Object report = newReport();
    List<Predicate<@Nullable Object>> isAsLoaded = new ArrayList<>();
    addColumns(report, root(report), descriptor, entity, changes, isAsLoaded);
    List<?> rows = run(report);
    for (int i = 0; i < isAsLoaded.size() && !rows.isEmpty(); i++) {
      if (!isAsLoaded.get(i).test(DynamicCalls.call(rows.get(0), "getByIndex", i))) {
        return true;
      }
    }
    return false;
  }

  private void addColumns(
      Object report,
      Object path,
      Object ownerDescriptor,
      @Nullable Object owner,
      @Nullable Object changes,
      List<Predicate<@Nullable Object>> isAsLoaded) {
    for (Object column : EclipseLinkEntity.mappings(ownerDescriptor, "isDirectToFieldMapping")) {
      if (owner != null && !DynamicCalls.is(column, "isLazy")) {
        Object change = changeOf(column, changes);
        Object loaded =
            change != null ? DynamicCalls.call(change, "getOldValue") : valueOf(column, owner);
        DynamicCalls.call(
            report,
            "addAttribute",
            "c" + isAsLoaded.size(),
            DynamicCalls.get(path, "get", nameOf(column)));
        isAsLoaded.add(stored -> isSame(column, loaded, stored));
      }
    }
    for (Object embedded :
        EclipseLinkEntity.mappings(ownerDescriptor, "isAggregateObjectMapping")) {
      Object current = owner == null ? null : valueOf(embedded, owner);
      Object change = changeOf(embedded, changes);
      // A value that was changed in place has no old copy, only a change set of its own.
      Object oldCopy = change == null ? null : DynamicCalls.call(change, "getOldValue");
      @SuppressWarnings("ReferenceEquality")
      boolean hasOldCopy = oldCopy != null && oldCopy != current;
      addColumns(
          report,
          DynamicCalls.get(path, "get", nameOf(embedded)),
          DynamicCalls.get(embedded, "getReferenceDescriptor"),
          hasOldCopy ? oldCopy : current,
          hasOldCopy || change == null ? null : DynamicCalls.call(change, "getChangedObject"),
          isAsLoaded);
    }
  }

  /** A converted value may have state that its column lacks, so the column's form counts too. */
  private boolean isSame(Object column, @Nullable Object loaded, @Nullable Object stored) {
    return PropertyComparison.isSameAsColumn(loaded, stored)
        || PropertyComparison.isSameAsColumn(
            DynamicCalls.call(column, "getFieldValue", loaded, unitOfWork),
            DynamicCalls.call(column, "getFieldValue", stored, unitOfWork));
  }

  /** Compares each collection that is loaded, once for each lock. */
  boolean haveCollectionsChanged(LockedBody reader) {
    for (Object mapping : EclipseLinkEntity.mappings(descriptor, "isCollectionMapping")) {
      Object current = valueOf(mapping, entity);
      if (current != null && !FreshnessMarks.isCurrent(current, reader)) {
        Object loaded = isLoaded(mapping, entity) ? collectionAsLoaded(mapping) : null;
        if (loaded != null && hasCollectionChanged(mapping, loaded)) {
          return true;
        }
        FreshnessMarks.markCurrent(current, reader);
      }
    }
    return false;
  }

  /** Woven entities record their changes, and for the others EclipseLink keeps a backup. */
  private @Nullable Object collectionAsLoaded(Object mapping) {
    Object source = DynamicCalls.get(unitOfWork, "getBackupClone", entity, descriptor);
    Object policy = DynamicCalls.get(descriptor, "getObjectChangePolicy");
    if (DynamicCalls.is(policy, "isAttributeChangeTrackingPolicy")) {
      Object listener = DynamicCalls.get(entity, "_persistence_getPropertyChangeListener");
      Object change = changeOf(mapping, DynamicCalls.call(listener, "getObjectChangeSet"));
      if (change != null) {
        return collectionBefore(change);
      }
      source = entity;
    }
    return isLoaded(mapping, source)
        ? DynamicCalls.call(
            mapping, "getRealCollectionAttributeValueFromObject", source, unitOfWork)
        : null;
  }

  @SuppressWarnings("unchecked")
  private static @Nullable Object collectionBefore(Object change) {
    Object before;
    try {
      before = DynamicCalls.call(change, "getOldValue");
    } catch (RuntimeException removedKeyIsUnknown) {
      // EclipseLink cannot put an entity back into a map whose keys are a column of their own.
      return null;
    }
    // In rebuilding a map from its changes, EclipseLink drops each key whose value was replaced.
    if (before != null
        && DynamicCalls.has(change, "getRemoveObjects")
        && DynamicCalls.call(change, "getOriginalCollection") == null) {
      ((Map<Object, Object>) before)
          .putAll((Map<?, ?>) DynamicCalls.get(change, "getRemoveObjects"));
    }
    return before;
  }

  private boolean hasCollectionChanged(Object mapping, Object loaded) {
    Object report = newReport();
    Object element = DynamicCalls.get(root(report), "anyOf", nameOf(mapping));
    if (DynamicCalls.is(mapping, "isAggregateCollectionMapping")) {
      return haveEmbeddedElementsChanged(report, element, mapping, loaded);
    }
    boolean withKeys = loaded instanceof Map && DynamicCalls.is(mapping, "isDirectMapMapping");
    DynamicCalls.call(report, "addAttribute", "element", element);
    if (withKeys) {
      DynamicCalls.call(report, "addAttribute", "key", DynamicCalls.get(element, "mapKey"));
    }
    List<@Nullable Object> rows = new ArrayList<>();
    for (Object row : run(report)) {
      Object value = DynamicCalls.call(row, "getByIndex", 0);
      rows.add(
          withKeys ? new SimpleEntry<>(DynamicCalls.call(row, "getByIndex", 1), value) : value);
    }
    Collection<?> elements =
        loaded instanceof Map
            ? withKeys ? ((Map<?, ?>) loaded).entrySet() : ((Map<?, ?>) loaded).values()
            : (Collection<?>) loaded;
    return DynamicCalls.is(mapping, "isDirectCollectionMapping")
        ? !PropertyComparison.areSameAsRows(elements, rows)
        : haveOtherMembers(elements, rows);
  }

  /** Selects their plain properties, since whole values would be registered in the unit of work. */
  private boolean haveEmbeddedElementsChanged(
      Object report, Object element, Object mapping, Object loaded) {
    List<Object> columns =
        EclipseLinkEntity.mappings(
            DynamicCalls.get(mapping, "getReferenceDescriptor"), "isDirectToFieldMapping");
    if (columns.isEmpty()) {
      return false;
    }
    for (Object column : columns) {
      DynamicCalls.call(
          report, "addAttribute", nameOf(column), DynamicCalls.get(element, "get", nameOf(column)));
    }
    List<Object> rows = new ArrayList<>();
    run(report).forEach(row -> rows.add(DynamicCalls.get(row, "toArray")));
    List<Object> asLoaded = new ArrayList<>();
    for (Object value :
        loaded instanceof Map ? ((Map<?, ?>) loaded).values() : (Collection<?>) loaded) {
      asLoaded.add(columns.stream().map(column -> valueOf(column, value)).toArray());
    }
    return !PropertyComparison.areSameAsRows(asLoaded, rows);
  }

  /** The transaction itself may have inserted, moved or deleted a child since it was loaded. */
  private boolean haveOtherMembers(Collection<?> loaded, List<@Nullable Object> rows) {
    Set<Object> unmatched = identitySet(loaded);
    for (Object member : identitySet(rows)) {
      if (!unmatched.remove(member)) {
        unmatched.add(member);
      }
    }
    Map<?, ?> managed = (Map<?, ?>) DynamicCalls.get(unitOfWork, "getCloneMapping");
    String getFlushed = "getCumulativeUOWChangeSet";
    Object flushed =
        DynamicCalls.has(unitOfWork, getFlushed) ? DynamicCalls.call(unitOfWork, getFlushed) : null;
    return unmatched.stream()
        .filter(managed::containsKey)
        .filter(member -> !DynamicCalls.is(unitOfWork, "isCloneNewObject", member))
        .filter(member -> !DynamicCalls.is(unitOfWork, "isObjectDeleted", member))
        .anyMatch(
            member ->
                flushed == null
                    || DynamicCalls.call(flushed, "getObjectChangeSetForClone", member) == null);
  }

  private static Set<Object> identitySet(Collection<?> elements) {
    Set<Object> set = Collections.newSetFromMap(new IdentityHashMap<>());
    set.addAll(elements);
    return set;
  }

  private Object newReport() {
    Object builder = DynamicCalls.get(descriptor, "getObjectBuilder");
    Object key =
        DynamicCalls.get(builder, "buildPrimaryKeyExpressionFromObject", entity, unitOfWork);
    Object report =
        DynamicCalls.create(EclipseLinkEntity.PACKAGE + "queries.ReportQuery", unitOfWork);
    DynamicCalls.call(report, "setReferenceClass", DynamicCalls.get(descriptor, "getJavaClass"));
    DynamicCalls.call(report, "setSelectionCriteria", key);
    return report;
  }

  private static Object root(Object report) {
    return DynamicCalls.get(report, "getExpressionBuilder");
  }

  private List<?> run(Object report) {
    return (List<?>) DynamicCalls.get(unitOfWork, "executeQuery", report);
  }

  private static @Nullable Object changeOf(Object mapping, @Nullable Object changes) {
    return changes == null
        ? null
        : DynamicCalls.call(changes, "getChangesForAttributeNamed", nameOf(mapping));
  }

  private static boolean isLoaded(Object mapping, Object owner) {
    return DynamicCalls.is(mapping, "isAttributeValueFromObjectInstantiated", owner);
  }

  private static @Nullable Object valueOf(Object mapping, Object owner) {
    return DynamicCalls.call(mapping, "getAttributeValueFromObject", owner);
  }

  private static Object nameOf(Object mapping) {
    return DynamicCalls.get(mapping, "getAttributeName");
  }
}
