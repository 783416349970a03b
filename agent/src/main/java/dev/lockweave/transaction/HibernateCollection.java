package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reloads a Hibernate collection that was filled before the lock, when a locked body first uses it.
 * The collection keeps its identity, because the caller may hold a reference to it. One that the
 * caller has changed cannot be reloaded, and is compared with its rows instead.
 */
final class HibernateCollection {
  private HibernateCollection() {}

  static @Nullable InterceptedCall filled(Object collection) {
    LockedBody reader = ThreadState.current().bodyNeedingFreshData();
    if (reader != null) {
      FreshnessMarks.markCurrent(collection, reader);
    }
    return null;
  }

  static @Nullable InterceptedCall used(Object collection) {
    ThreadState thread = ThreadState.current();
    LockedBody reader = thread.bodyUnlessRefreshing();
    if (reader == null || FreshnessMarks.isCurrent(collection, reader)) {
      return null;
    }
    Object session = DynamicCalls.call(collection, "getSession");
    if (session == null
        || !OrmSession.belongsTo(session, thread)
        || !isCalledByApplication(session)) {
      return null;
    }
    HibernateCollectionLoader loader = new HibernateCollectionLoader(session, collection);
    if (DynamicCalls.is(collection, "wasInitialized")) {
      if (loader.canReload()) {
        thread.refreshing(reader, loader::reload);
      } else {
        refuseCommitIfRowsChanged(collection, session, reader, thread);
      }
      FreshnessMarks.markCurrent(collection, reader);
    }
    // Loading a collection does not read again the elements that the session has already.
    return (result, thrown) -> {
      Object loaded = thrown == null ? loader.contents() : null;
      Collection<?> elements =
          loaded instanceof Map ? ((Map<?, ?>) loaded).values() : (Collection<?>) loaded;
      if (elements != null && elements.size() <= OrmSession.MAX_ELEMENTS_TO_REFRESH) {
        OrmSession.refreshResult(new ArrayList<>(elements), reader);
      }
      return result;
    };
  }

  /** Throws if a flush is about to overwrite what another holder of the lock has written. */
  static @Nullable InterceptedCall written(Object action, boolean isRemoval) {
    ThreadState thread = ThreadState.current();
    Object session = DynamicCalls.callProtected(action, "getSession");
    Object collection = DynamicCalls.callProtected(action, "getCollection");
    if (session == null || collection == null) {
      return null;
    }
    LockedBody holder = HibernateSession.used(session, thread).bodyToCheckFor(collection);
    if (holder != null
        && DynamicCalls.is(collection, "wasInitialized")
        && overwritesRows(
            collection,
            Objects.requireNonNull(DynamicCalls.callProtected(action, "getPersister")),
            isRemoval)) {
      refuseCommitIfRowsChanged(collection, session, holder, thread);
    }
    return null;
  }

  /** Of any other collection, Hibernate writes only the additions and the removals. */
  private static boolean overwritesRows(Object collection, Object persister, boolean isRemoval) {
    return !DynamicCalls.is(persister, "isInverse")
        && (isRemoval
            || DynamicCalls.is(persister, "hasIndex")
            || DynamicCalls.is(collection, "empty")
            || DynamicCalls.is(collection, "needsRecreate", persister));
  }

  private static void refuseCommitIfRowsChanged(
      Object collection, Object session, LockedBody holder, ThreadState thread) {
    thread.refreshing(
        holder,
        () -> {
          if (new HibernateCollectionLoader(session, collection).haveRowsChanged()) {
            throw holder.refuseCommit(
                OrmSession.collectionChanged(DynamicCalls.get(collection, "getOwner")));
          }
        });
  }

  /** Hibernate itself walks all of a session's collections when it cascades or flushes. */
  private static boolean isCalledByApplication(Object session) {
    if (DynamicCalls.is(session, "isClosed")) {
      return false;
    }
    Object context = HibernateSession.persistenceContext(session);
    return !DynamicCalls.is(context, "isFlushing")
        && DynamicCalls.get(context, "getCascadeLevel").equals(0)
        && DynamicCalls.is(context, "isLoadFinished");
  }

  /** Whether a flush would write the collection, whose {@code CollectionEntry} is given. */
  static boolean isChanged(Object collection, Object entry) {
    Object persister = DynamicCalls.call(entry, "getLoadedPersister");
    return persister == null
        || DynamicCalls.is(collection, "isDirty")
        || DynamicCalls.is(collection, "hasQueuedOperations")
        || (DynamicCalls.is(collection, "wasInitialized")
            && DynamicCalls.is(persister, "isMutable")
            && !DynamicCalls.is(collection, "equalsSnapshot", persister));
  }
}
