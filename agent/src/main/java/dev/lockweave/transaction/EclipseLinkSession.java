package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An EclipseLink unit of work. By default it fills its entities from a cache that the whole JVM
 * shares, so even one that it loads under the lock may be stale.
 */
final class EclipseLinkSession extends OrmSession {
  private static final String PACKAGE = "org.eclipse.persistence.";

  private EclipseLinkSession(Object unitOfWork) {
    super(unitOfWork);
  }

  /** Lookups by identifier and all other queries end here. */
  static @Nullable InterceptedCall query(Object unitOfWork, Object query) {
    ThreadState thread = ThreadState.current();
    of(unitOfWork, thread, EclipseLinkSession::new);
    LockedBody reader = thread.bodyUnlessRefreshing();
    if (reader == null || thread.inOrmQuery) {
      return null;
    }
    thread.inOrmQuery = true;
    return (result, thrown) -> {
      thread.inOrmQuery = false;
      if (thrown == null && DynamicCalls.is(query, "isObjectLevelReadQuery")) {
        refreshResult(result, reader);
      }
      return result;
    };
  }

  /** Throws if the entity is about to overwrite what another holder of the lock has written. */
  static @Nullable InterceptedCall update(Object query) {
    ThreadState thread = ThreadState.current();
    Object unitOfWork = DynamicCalls.get(query, "getSession");
    Object changes = DynamicCalls.call(query, "getObjectChangeSet");
    Object entity = DynamicCalls.call(query, "getObject");
    if (changes == null
        || entity == null
        || !DynamicCalls.is(unitOfWork, "isUnitOfWork")
        || DynamicCalls.is(changes, "isNew")) {
      return null;
    }
    LockedBody holder = of(unitOfWork, thread, EclipseLinkSession::new).bodyToCheckFor(entity);
    // With a version, EclipseLink notices by itself, and the application may retry on that.
    if (holder != null
        && !DynamicCalls.is(descriptor(unitOfWork, entity), "usesOptimisticLocking")) {
      thread.refreshing(
          holder,
          () -> {
            if (hasRowChanged(unitOfWork, entity, changes)) {
              throw holder.refuseCommit(rowChanged(entity));
            }
          });
      FreshnessMarks.markCurrent(entity, holder);
    }
    return null;
  }

  private static boolean hasRowChanged(Object unitOfWork, Object entity, Object changes) {
    Object descriptor = descriptor(unitOfWork, entity);
    Object builder = DynamicCalls.get(descriptor, "getObjectBuilder");
    Object key =
        DynamicCalls.get(builder, "buildPrimaryKeyExpressionFromObject", entity, unitOfWork);
    Object report = DynamicCalls.create(PACKAGE + "queries.ReportQuery", unitOfWork);
    DynamicCalls.call(report, "setReferenceClass", DynamicCalls.get(descriptor, "getJavaClass"));
    DynamicCalls.call(report, "setSelectionCriteria", key);
    List<Object> columns = mappings(descriptor, "isDirectToFieldMapping");
    columns.forEach(
        column ->
            DynamicCalls.call(
                report, "addAttribute", DynamicCalls.get(column, "getAttributeName")));
    List<?> rows = (List<?>) DynamicCalls.get(unitOfWork, "executeQuery", report);
    for (int i = 0; i < columns.size() && !rows.isEmpty(); i++) {
      Object column = columns.get(i);
      Object change =
          DynamicCalls.call(
              changes, "getChangesForAttributeNamed", DynamicCalls.get(column, "getAttributeName"));
      Object loaded =
          change != null
              ? DynamicCalls.call(change, "getOldValue")
              : DynamicCalls.call(column, "getAttributeValueFromObject", entity);
      Object stored = DynamicCalls.call(rows.get(0), "getByIndex", i);
      if (!DynamicCalls.is(column, "isLazy") && StoredValues.differ(loaded, stored)) {
        return true;
      }
    }
    return false;
  }

  @Override
  boolean isOpen(Object unitOfWork) {
    return DynamicCalls.is(unitOfWork, "isActive");
  }

  @Override
  @Nullable Object managedEntity(Object unitOfWork, Object value) {
    return ((Map<?, ?>) DynamicCalls.get(unitOfWork, "getCloneMapping")).containsKey(value)
            && !DynamicCalls.is(unitOfWork, "isObjectDeleted", value)
        ? value
        : null;
  }

  @Override
  boolean refresh(Object unitOfWork, Object entity) {
    if (DynamicCalls.is(unitOfWork, "isCloneNewObject", entity)) {
      return true;
    }
    Object descriptor = descriptor(unitOfWork, entity);
    if (isChanged(unitOfWork, entity, descriptor)) {
      return false;
    }
    IdentityHashMap<Object, Object> collections = new IdentityHashMap<>();
    for (Object mapping : mappings(descriptor, "isCollectionMapping")) {
      collections.put(mapping, DynamicCalls.call(mapping, "getAttributeValueFromObject", entity));
    }
    Object query = DynamicCalls.create(PACKAGE + "queries.ReadObjectQuery", unitOfWork);
    DynamicCalls.call(query, "setSelectionObject", entity);
    DynamicCalls.call(query, "refreshIdentityMapResult");
    DynamicCalls.call(query, "dontCascadeParts");
    boolean found = DynamicCalls.call(unitOfWork, "executeQuery", query) != null;
    if (found) {
      renewUnloadedAssociations(unitOfWork, entity, descriptor);
    }
    collections.forEach((mapping, old) -> keepIdentity(entity, mapping, old));
    return found;
  }

  /**
   * A refresh through the shared cache updates the cached original, but leaves each association
   * that the entity has not loaded yet pointing at the original's old value.
   */
  @SuppressWarnings("ReferenceEquality")
  private static void renewUnloadedAssociations(
      Object unitOfWork, Object entity, Object descriptor) {
    Object cachePolicy = DynamicCalls.get(descriptor, "getCachePolicy");
    if (DynamicCalls.is(unitOfWork, "wasTransactionBegunPrematurely")
        || DynamicCalls.is(cachePolicy, "shouldIsolateObjectsInUnitOfWork")
        || DynamicCalls.is(cachePolicy, "shouldIsolateProtectedObjectsInUnitOfWork")) {
      return;
    }
    Object original = DynamicCalls.get(unitOfWork, "getOriginalVersionOfObject", entity);
    Object backup = DynamicCalls.get(unitOfWork, "getBackupClone", entity, descriptor);
    for (Object mapping : mappings(descriptor, "isForeignReferenceMapping")) {
      if (!DynamicCalls.is(mapping, "isAttributeValueFromObjectInstantiated", entity)) {
        DynamicCalls.call(mapping, "buildClone", original, null, entity, null, unitOfWork);
        if (backup != entity) {
          DynamicCalls.call(mapping, "buildBackupClone", entity, backup, unitOfWork);
        }
      }
    }
  }

  /** The caller may hold a reference to the collection that a refresh has replaced. */
  @SuppressWarnings("ReferenceEquality")
  private static void keepIdentity(Object entity, Object mapping, @Nullable Object old) {
    Object fresh = DynamicCalls.call(mapping, "getAttributeValueFromObject", entity);
    if (old != null && fresh != null && old != fresh && isIndirect(old) && isIndirect(fresh)) {
      DynamicCalls.call(old, "setValueHolder", DynamicCalls.call(fresh, "getValueHolder"));
      DynamicCalls.call(mapping, "setAttributeValueInObject", entity, old);
    }
  }

  private static boolean isIndirect(Object collection) {
    return collection.getClass().getName().startsWith(PACKAGE);
  }

  private static boolean isChanged(Object unitOfWork, Object entity, Object descriptor) {
    Object policy = DynamicCalls.get(descriptor, "getObjectChangePolicy");
    if (!DynamicCalls.is(policy, "isDeferredChangeDetectionPolicy")) {
      return DynamicCalls.is(
          policy, "shouldCompareExistingObjectForChange", entity, unitOfWork, descriptor);
    }
    Object backup = DynamicCalls.get(unitOfWork, "getBackupClone", entity, descriptor);
    Object scratch =
        DynamicCalls.create(
            PACKAGE + "internal.sessions.UnitOfWorkChangeSet", unitOfWork, unitOfWork);
    Object changes =
        DynamicCalls.get(
            policy,
            "createObjectChangeSet",
            entity,
            backup,
            scratch,
            false,
            unitOfWork,
            descriptor);
    return DynamicCalls.is(changes, "hasChanges");
  }

  @Override
  List<Object> referencedEntities(Object unitOfWork, Object entity) {
    List<Object> referenced = new ArrayList<>();
    for (Object mapping : mappings(descriptor(unitOfWork, entity), "isObjectReferenceMapping")) {
      Object value =
          DynamicCalls.is(mapping, "isAttributeValueFromObjectInstantiated", entity)
              ? DynamicCalls.call(mapping, "getRealAttributeValueFromObject", entity, unitOfWork)
              : null;
      if (value != null) {
        referenced.add(value);
      }
    }
    return referenced;
  }

  private static Object descriptor(Object unitOfWork, Object entity) {
    return DynamicCalls.get(unitOfWork, "getClassDescriptor", entity);
  }

  private static List<Object> mappings(Object descriptor, String kind) {
    List<Object> mappings = new ArrayList<>((List<?>) DynamicCalls.get(descriptor, "getMappings"));
    mappings.removeIf(mapping -> !DynamicCalls.is(mapping, kind));
    return mappings;
  }
}
