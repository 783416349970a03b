package dev.lockweave.transaction;

import static dev.lockweave.transaction.EclipseLinkMappings.attributeOf;
import static dev.lockweave.transaction.EclipseLinkMappings.isLoaded;
import static dev.lockweave.transaction.EclipseLinkMappings.mappings;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity with what its EclipseLink unit of work knows of it. */
final class EclipseLinkEntity {
  static final String PACKAGE = "org.eclipse.persistence.";

  /** {@code DescriptorEventManager.PostRefreshEvent}. */
  private static final int POST_REFRESH = 9;

  final Object entity;
  private final Object unitOfWork;
  private final Object descriptor;

  EclipseLinkEntity(Object unitOfWork, Object entity) {
    this.unitOfWork = unitOfWork;
    this.entity = entity;
    this.descriptor = DynamicCalls.get(unitOfWork, "getClassDescriptor", entity);
  }

  /** Compares its row with what was loaded. {@code changes} is its change set. */
  boolean hasRowChanged(@Nullable Object changes) {
    return new EclipseLinkRow(unitOfWork, entity, descriptor).hasChanged(changes);
  }

  /** Compares each loaded collection with its rows, unless that was done since {@code lockTime}. */
  boolean haveCollectionsChanged(long lockTime) {
    return mappings(descriptor, "isCollectionMapping").stream()
        .anyMatch(
            mapping ->
                new EclipseLinkCollection(unitOfWork, entity, descriptor, mapping)
                    .haveRowsChanged(lockTime));
  }

  boolean isVersioned() {
    return DynamicCalls.is(descriptor, "usesOptimisticLocking");
  }

  /** Discards the caller's changes, if there are any. Returns false if the row is gone. */
  boolean refresh() {
    IdentityHashMap<Object, Object> collections = new IdentityHashMap<>();
    for (Object mapping : mappings(descriptor, "isCollectionMapping")) {
      collections.put(mapping, attributeOf(mapping, entity));
    }
    boolean found = readAgain(unitOfWork, entity);
    boolean wentThroughSharedCache = found && readsThroughSharedCache();
    if (wentThroughSharedCache) {
      renewUnloadedAssociations();
    }
    collections.forEach(this::keepIdentity);
    if (wentThroughSharedCache) {
      callPostLoadMethods();
    }
    return found;
  }

  /** Returns false if the row is gone. */
  static boolean readAgain(Object session, Object entity) {
    Object query = DynamicCalls.create(PACKAGE + "queries.ReadObjectQuery", session);
    DynamicCalls.call(query, "setSelectionObject", entity);
    DynamicCalls.call(query, "refreshIdentityMapResult");
    DynamicCalls.call(query, "dontCascadeParts");
    return DynamicCalls.call(session, "executeQuery", query) != null;
  }

  private boolean readsThroughSharedCache() {
    Object cachePolicy = DynamicCalls.get(descriptor, "getCachePolicy");
    return !DynamicCalls.is(unitOfWork, "wasTransactionBegunPrematurely")
        && !DynamicCalls.is(cachePolicy, "shouldIsolateObjectsInUnitOfWork")
        && !DynamicCalls.is(cachePolicy, "shouldIsolateProtectedObjectsInUnitOfWork");
  }

  /**
   * A refresh through the shared cache updates the cached original, but leaves each association
   * that the entity has not loaded yet pointing at the original's old value.
   */
  @SuppressWarnings("ReferenceEquality")
  private void renewUnloadedAssociations() {
    Object original = DynamicCalls.get(unitOfWork, "getOriginalVersionOfObject", entity);
    Object backup = DynamicCalls.get(unitOfWork, "getBackupClone", entity, descriptor);
    for (Object mapping : mappings(descriptor, "isForeignReferenceMapping")) {
      if (!isLoaded(mapping, entity)) {
        DynamicCalls.call(mapping, "buildClone", original, null, entity, null, unitOfWork);
        if (backup != entity) {
          DynamicCalls.call(mapping, "buildBackupClone", entity, backup, unitOfWork);
        }
      }
    }
  }

  /** A refresh through the shared cache calls them only on the cached original. */
  private void callPostLoadMethods() {
    Object event = DynamicCalls.create(PACKAGE + "descriptors.DescriptorEvent", unitOfWork, entity);
    DynamicCalls.call(event, "setEventCode", POST_REFRESH);
    DynamicCalls.call(event, "setSession", unitOfWork);
    DynamicCalls.call(DynamicCalls.get(descriptor, "getEventManager"), "executeEvent", event);
  }

  /** A call that is tried again would otherwise start from the same stale copy. */
  void evictFromSharedCache() {
    new EclipseLinkSharedCache(unitOfWork).invalidate(entity);
  }

  /** The caller may hold a reference to the collection that a refresh has replaced. */
  @SuppressWarnings("ReferenceEquality")
  private void keepIdentity(Object mapping, @Nullable Object old) {
    Object fresh = attributeOf(mapping, entity);
    if (old != null && fresh != null && old != fresh && isIndirect(old) && isIndirect(fresh)) {
      DynamicCalls.call(old, "setValueHolder", DynamicCalls.call(fresh, "getValueHolder"));
      // The refresh has stopped the old one from reporting its changes to a woven entity.
      DynamicCalls.call(old, "setTrackedAttributeName", EclipseLinkMappings.nameOf(mapping));
      DynamicCalls.call(
          old,
          "_persistence_setPropertyChangeListener",
          DynamicCalls.call(fresh, "_persistence_getPropertyChangeListener"));
      DynamicCalls.call(mapping, "setAttributeValueInObject", entity, old);
    }
  }

  private static boolean isIndirect(Object collection) {
    return collection.getClass().getName().startsWith(PACKAGE);
  }

  boolean isChanged() {
    Object policy = changePolicy();
    return DynamicCalls.is(policy, "isDeferredChangeDetectionPolicy")
        ? DynamicCalls.is(compareWithBackup(), "hasChanges")
        : DynamicCalls.is(
            policy, "shouldCompareExistingObjectForChange", entity, unitOfWork, descriptor);
  }

  /** Its change set, if it has one. A woven entity records its changes as they are made. */
  @Nullable Object changes() {
    if (!DynamicCalls.is(changePolicy(), "isAttributeChangeTrackingPolicy")) {
      return compareWithBackup();
    }
    Object listener = DynamicCalls.get(entity, "_persistence_getPropertyChangeListener");
    return DynamicCalls.call(listener, "getObjectChangeSet");
  }

  private Object compareWithBackup() {
    Object backup = DynamicCalls.get(unitOfWork, "getBackupClone", entity, descriptor);
    Object scratch =
        DynamicCalls.create(
            PACKAGE + "internal.sessions.UnitOfWorkChangeSet", unitOfWork, unitOfWork);
    return DynamicCalls.get(
        changePolicy(),
        "createObjectChangeSet",
        entity,
        backup,
        scratch,
        false,
        unitOfWork,
        descriptor);
  }

  private Object changePolicy() {
    return DynamicCalls.get(descriptor, "getObjectChangePolicy");
  }

  List<Object> referencedEntities() {
    List<Object> referenced = new ArrayList<>();
    for (Object mapping : mappings(descriptor, "isObjectReferenceMapping")) {
      Object value =
          isLoaded(mapping, entity)
              ? DynamicCalls.call(mapping, "getRealAttributeValueFromObject", entity, unitOfWork)
              : null;
      if (value != null) {
        referenced.add(value);
      }
    }
    return referenced;
  }
}
