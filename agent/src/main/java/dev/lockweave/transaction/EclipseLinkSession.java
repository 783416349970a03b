package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An EclipseLink unit of work, or the client session through which read-only entities are found. By
 * default it takes its entities from a cache that the whole JVM shares, so even one that it loads
 * under the lock may be stale.
 */
final class EclipseLinkSession extends OrmSession {
  private EclipseLinkSession(Object session) {
    super(session);
  }

  /** Lookups by identifier and all other queries end here. */
  static @Nullable InterceptedCall query(Object session, Object query) {
    // Any other kind of session is used by all threads at once.
    if (!DynamicCalls.is(session, "isUnitOfWork") && !DynamicCalls.is(session, "isClientSession")) {
      return null;
    }
    ThreadState thread = ThreadState.current();
    of(session, thread, EclipseLinkSession::new);
    LockedBody reader = thread.bodyUnlessRefreshing();
    if (reader == null || thread.inOrmQuery) {
      return null;
    }
    thread.inOrmQuery = true;
    return (result, thrown) -> {
      thread.inOrmQuery = false;
      if (thrown != null || !DynamicCalls.is(query, "isObjectLevelReadQuery")) {
        return result;
      }
      if (DynamicCalls.is(query, "isReadObjectQuery")) {
        return refreshLookup(result, reader) ? result : null;
      }
      refreshResult(result, reader);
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
          refuseIfRowHasChanged(managed, changes, holder);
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

  /** Throws if the entity's removal rests on what its row held before the lock. */
  static @Nullable InterceptedCall remove(Object unitOfWork, @Nullable Object[] args) {
    Object entity = args[0];
    boolean isCascade = !((Map<?, ?>) Objects.requireNonNull(args[1])).isEmpty();
    ThreadState thread = ThreadState.current();
    OrmSession session = of(unitOfWork, thread, EclipseLinkSession::new);
    LockedBody holder = entity == null || isCascade ? null : session.bodyToCheckFor(entity);
    if (entity == null
        || holder == null
        || !isWorkingCopy(unitOfWork, entity)
        || DynamicCalls.is(unitOfWork, "isObjectDeleted", entity)
        || DynamicCalls.is(unitOfWork, "isCloneNewObject", entity)) {
      return null;
    }
    EclipseLinkEntity managed = new EclipseLinkEntity(unitOfWork, entity);
    thread.refreshing(holder, () -> refuseIfRowHasChanged(managed, managed.changes(), holder));
    return null;
  }

  private static void refuseIfRowHasChanged(
      EclipseLinkEntity managed, @Nullable Object changes, LockedBody holder) {
    if (!managed.isVersioned() && managed.hasRowChanged(changes)) {
      throw refuseCommit(holder, managed, rowChanged(managed.entity));
    }
  }

  private static RuntimeException refuseCommit(
      LockedBody holder, EclipseLinkEntity stale, String whatChanged) {
    stale.evictFromSharedCache();
    return holder.refuseCommit(whatChanged);
  }

  @Override
  boolean isOpen(Object session) {
    return DynamicCalls.is(session, "isActive");
  }

  @Override
  @Nullable Object managedEntity(Object session, Object value) {
    boolean isManaged =
        isWorkingCopy(session, value)
            ? !DynamicCalls.is(session, "isObjectDeleted", value)
            : new EclipseLinkSharedCache(session).holds(value);
    return isManaged ? value : null;
  }

  private static boolean isWorkingCopy(Object session, Object value) {
    return DynamicCalls.is(session, "isUnitOfWork")
        && ((Map<?, ?>) DynamicCalls.get(session, "getCloneMapping")).containsKey(value);
  }

  @Override
  RefreshOutcome refresh(Object session, Object entity, LockedBody reader) {
    if (!isWorkingCopy(session, entity)) {
      return outcomeOf(new EclipseLinkSharedCache(session).refresh(entity), session, entity);
    }
    if (DynamicCalls.is(session, "isCloneNewObject", entity)) {
      return RefreshOutcome.CURRENT;
    }
    EclipseLinkEntity managed = new EclipseLinkEntity(session, entity);
    if (!managed.isChanged()) {
      return outcomeOf(managed.refresh(), session, entity);
    }
    // The body may decide by a collection without writing it, so the update would be too late.
    if (managed.haveCollectionsChanged(reader.lockTime())) {
      throw refuseCommit(reader, managed, collectionChanged(entity));
    }
    return RefreshOutcome.STALE;
  }

  private static RefreshOutcome outcomeOf(boolean wasFound, Object session, Object entity) {
    if (wasFound) {
      return RefreshOutcome.CURRENT;
    }
    return EclipseLinkCriteria.mayHide(session, entity)
        ? RefreshOutcome.STALE
        : RefreshOutcome.ROW_DELETED;
  }

  @Override
  List<Object> referencedEntities(Object session, Object entity) {
    return new EclipseLinkEntity(session, entity).referencedEntities();
  }
}
