package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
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
    OrmSession session = of(unitOfWork, thread, EclipseLinkSession::new);
    LockedBody holder = session.bodyToCheckFor(entity);
    if (holder == null) {
      return null;
    }
    EclipseLinkEntity managed = new EclipseLinkEntity(unitOfWork, entity);
    AtomicBoolean hasStaleCollection = new AtomicBoolean();
    thread.refreshing(
        holder,
        () -> {
          if (!managed.isVersioned() && managed.hasRowChanged(changes)) {
            throw refuseCommit(holder, managed, rowChanged(entity));
          }
          hasStaleCollection.set(managed.haveCollectionsChanged(session.newestLockTime()));
        });
    if (!managed.isVersioned()) {
      FreshnessMarks.markCurrent(entity, holder);
    }
    // The update goes first: if its version is stale, the application may retry on that exception.
    return (result, thrown) -> {
      if (thrown == null && hasStaleCollection.get()) {
        throw refuseCommit(holder, managed, collectionChanged(entity));
      }
      return result;
    };
  }

  private static RuntimeException refuseCommit(
      LockedBody holder, EclipseLinkEntity stale, String whatChanged) {
    stale.evictFromSharedCache();
    return holder.refuseCommit(whatChanged);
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
    if (managed.haveCollectionsChanged(reader.lockTime())) {
      throw refuseCommit(reader, managed, collectionChanged(entity));
    }
    return false;
  }

  @Override
  List<Object> referencedEntities(Object unitOfWork, Object entity) {
    return new EclipseLinkEntity(unitOfWork, entity).referencedEntities();
  }
}
