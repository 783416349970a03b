package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An EclipseLink unit of work. By default it fills its entities from a cache that the whole JVM
 * shares, so even one that it loads under the lock may be stale.
 */
final class EclipseLinkSession extends OrmSession {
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
    EclipseLinkEntity managed = holder == null ? null : new EclipseLinkEntity(unitOfWork, entity);
    // With a version, EclipseLink notices by itself, and the application may retry on that.
    if (holder != null && managed != null && !managed.isVersioned()) {
      thread.refreshing(
          holder,
          () -> {
            if (managed.rows().haveColumnsChanged(changes)) {
              managed.evictFromSharedCache();
              throw holder.refuseCommit(rowChanged(entity));
            }
          });
      FreshnessMarks.markCurrent(entity, holder);
    }
    return null;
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
  boolean refresh(Object unitOfWork, Object entity, LockedBody reader) {
    if (DynamicCalls.is(unitOfWork, "isCloneNewObject", entity)) {
      return true;
    }
    EclipseLinkEntity managed = new EclipseLinkEntity(unitOfWork, entity);
    if (!managed.isChanged()) {
      return managed.refresh();
    }
    // The body may decide by a collection without writing it, so the update would be too late.
    if (managed.rows().haveCollectionsChanged(reader)) {
      managed.evictFromSharedCache();
      throw reader.refuseCommit(collectionChanged(entity));
    }
    return false;
  }

  @Override
  List<Object> referencedEntities(Object unitOfWork, Object entity) {
    return new EclipseLinkEntity(unitOfWork, entity).referencedEntities();
  }
}
