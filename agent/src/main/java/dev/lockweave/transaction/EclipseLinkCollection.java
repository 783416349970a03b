package dev.lockweave.transaction;

import static dev.lockweave.transaction.EclipseLinkMappings.attributeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.changeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.isLoaded;

import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a collection's rows with what an EclipseLink unit of work last read or wrote of them.
 */
final class EclipseLinkCollection {
  private final Object unitOfWork;
  private final Object owner;
  private final Object descriptor;
  private final Object mapping;

  /**
   * The members of a map for which EclipseLink no longer knows the key that they were loaded with.
   */
  private final Set<Object> withUnknownKey = Collections.newSetFromMap(new IdentityHashMap<>());

  EclipseLinkCollection(Object unitOfWork, Object owner, Object descriptor, Object mapping) {
    this.unitOfWork = unitOfWork;
    this.owner = owner;
    this.descriptor = descriptor;
    this.mapping = mapping;
  }

  /** False if it is not loaded, or has been compared since {@code lockTime}. */
  boolean haveRowsChanged(long lockTime) {
    Object current = attributeOf(mapping, owner);
    if (!isLoaded(mapping, owner)
        || (current != null && FreshnessMarks.isCurrentSince(current, lockTime))) {
      return false;
    }
    Collection<?> loaded = asLoaded();
    if (loaded == null) {
      return false;
    }
    EclipseLinkCollectionRows rows =
        new EclipseLinkCollectionRows(unitOfWork, mapping, withUnknownKey);
    if (CollectionRow.haveChanged(
        rows.of(loaded),
        rows.read(owner, descriptor),
        DynamicCalls.call(mapping, "getListOrderField") != null,
        this::isWrittenByThisTransaction)) {
      return true;
    }
    if (current != null) {
      FreshnessMarks.markCurrentSince(current, lockTime);
    }
    return false;
  }

  /**
   * The elements, or a map's entries. A woven entity records its changes, and for any other
   * EclipseLink keeps a backup.
   */
  private @Nullable Collection<?> asLoaded() {
    Object source = DynamicCalls.get(unitOfWork, "getBackupClone", owner, descriptor);
    Object policy = DynamicCalls.get(descriptor, "getObjectChangePolicy");
    if (DynamicCalls.is(policy, "isAttributeChangeTrackingPolicy")) {
      Object listener = DynamicCalls.get(owner, "_persistence_getPropertyChangeListener");
      Object change = changeOf(mapping, DynamicCalls.call(listener, "getObjectChangeSet"));
      if (change != null) {
        return before(change);
      }
      source = owner;
    }
    return isLoaded(mapping, source)
        ? EclipseLinkCollectionRows.elementsOf(contentsIn(source))
        : null;
  }

  private Object contentsIn(Object entity) {
    return DynamicCalls.get(
        mapping, "getRealCollectionAttributeValueFromObject", entity, unitOfWork);
  }

  /**
   * EclipseLink can undo the changes to a list or a set, but loses keys when it does so to a map.
   */
  private @Nullable Collection<?> before(Object change) {
    Object current = contentsIn(owner);
    if (!(current instanceof Map) || DynamicCalls.call(change, "getOriginalCollection") != null) {
      Object old = DynamicCalls.call(change, "getOldValue");
      return old == null ? null : EclipseLinkCollectionRows.elementsOf(old);
    }
    if (DynamicCalls.is(mapping, "isDirectMapMapping")) {
      Map<Object, Object> old = new HashMap<>((Map<?, ?>) current);
      old.keySet().removeAll(map(change, "getAddObjects").keySet());
      old.putAll(map(change, "getRemoveObjects"));
      return old.entrySet();
    }
    return membersBefore(change, (Map<?, ?>) current);
  }

  private List<Map.Entry<?, ?>> membersBefore(Object change, Map<?, ?> current) {
    Set<Object> added = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object memberChanges : map(change, "getAddObjectList").keySet()) {
      added.add(DynamicCalls.get(memberChanges, "getUnitOfWorkClone"));
    }
    List<Map.Entry<?, ?>> old = new ArrayList<>();
    Object allChanges = DynamicCalls.get(DynamicCalls.get(change, "getOwner"), "getUOWChangeSet");
    for (Map.Entry<?, ?> entry : current.entrySet()) {
      // A member that was put under another key is listed as neither added nor removed.
      if (DynamicCalls.call(allChanges, "getObjectChangeSetForClone", entry.getValue()) != null) {
        withUnknownKey.add(entry.getValue());
      }
      if (!added.remove(entry.getValue())) {
        old.add(entry);
      }
    }
    for (Object memberChanges : map(change, "getRemoveObjectList").keySet()) {
      Object removed = DynamicCalls.get(memberChanges, "getUnitOfWorkClone");
      withUnknownKey.add(removed);
      old.add(new SimpleEntry<>(null, removed));
    }
    return old;
  }

  private static Map<?, ?> map(Object target, String getter) {
    return (Map<?, ?>) DynamicCalls.get(target, getter);
  }

  private boolean isWrittenByThisTransaction(Object member) {
    if (!map(unitOfWork, "getCloneMapping").containsKey(member)
        || DynamicCalls.is(unitOfWork, "isCloneNewObject", member)
        || DynamicCalls.is(unitOfWork, "isObjectDeleted", member)) {
      return true;
    }
    // The first holds the changes of earlier flushes, and the second those of one that is running.
    return Stream.of("getCumulativeUOWChangeSet", "getUnitOfWorkChangeSet")
        .filter(getter -> DynamicCalls.has(unitOfWork, getter))
        .map(getter -> DynamicCalls.call(unitOfWork, getter))
        .filter(Objects::nonNull)
        .map(changes -> DynamicCalls.call(changes, "getObjectChangeSetForClone", member))
        .anyMatch(changes -> changes != null && DynamicCalls.is(changes, "hasChanges"));
  }
}
