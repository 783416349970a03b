package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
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

  static @Nullable InterceptedCall used(Object collection) throws ReflectiveOperationException {
    ThreadState thread = ThreadState.current();
    LockedBody reader = thread.bodyUnlessRefreshing();
    if (reader == null || FreshnessMarks.isCurrent(collection, reader)) {
      return null;
    }
    Object session = DynamicCalls.call(collection, "getSession");
    Field contents = contentsField(collection.getClass());
    if (session == null
        || !OrmSession.belongsTo(session, thread)
        || !isCalledByApplication(session)) {
      return null;
    }
    if (DynamicCalls.is(collection, "wasInitialized")) {
      if (contents != null && canReload(collection, session)) {
        reload(collection, contents, reader);
      } else {
        refuseCommitIfRowsChanged(collection, session, reader, thread);
      }
      FreshnessMarks.markCurrent(collection, reader);
    }
    // Loading a collection does not read again the elements that the session has already.
    return (result, thrown) -> {
      Object loaded = thrown == null && contents != null ? contents.get(collection) : null;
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
    LockedBody holder =
        session == null || collection == null
            ? null
            : HibernateSession.used(session, thread).bodyToCheckFor(collection);
    if (holder != null
        && session != null
        && collection != null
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
          if (HibernateCollectionRows.haveChanged(session, collection)) {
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

  private static boolean canReload(Object collection, Object session) {
    Object context = HibernateSession.persistenceContext(session);
    Object entry = DynamicCalls.call(context, "getCollectionEntry", collection);
    return entry != null
        && DynamicCalls.call(entry, "getSnapshot") != null
        && !DynamicCalls.is(collection, "isDirectlyAccessible")
        && !isChanged(collection, entry);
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

  private static void reload(Object collection, Field contents, LockedBody reader)
      throws ReflectiveOperationException {
    Field initialized = initializedField(collection.getClass());
    Object old = contents.get(collection);
    initialized.set(collection, false);
    contents.set(collection, null);
    try {
      reader.thread.refreshing(reader, () -> DynamicCalls.call(collection, "forceInitialization"));
      copyIfDifferent(contents.get(collection), old, collection);
    } finally {
      // An iterator of the caller's works on the old object, and its removals must still count.
      contents.set(collection, old);
      initialized.set(collection, true);
    }
  }

  @SuppressWarnings({"unchecked", "UndefinedEquals"})
  private static void copyIfDifferent(Object fresh, Object old, Object collection) {
    if (old instanceof Map) {
      if (!old.equals(fresh)) {
        ((Map<?, ?>) old).clear();
        ((Map<Object, Object>) old).putAll((Map<?, ?>) fresh);
      }
      return;
    }
    Collection<Object> oldElements = (Collection<Object>) old;
    Collection<?> freshElements = (Collection<?>) fresh;
    boolean isSame =
        collection.getClass().getSimpleName().equals("PersistentBag")
            ? oldElements.size() == freshElements.size()
                && new HashSet<>(oldElements).containsAll(freshElements)
            : oldElements.equals(freshElements);
    if (!isSame) {
      oldElements.clear();
      oldElements.addAll(freshElements);
    }
  }

  /**
   * Null for an array, and for an identifier bag, which keeps a second table beside its elements.
   */
  private static @Nullable Field contentsField(Class<?> type) {
    if (type.getSimpleName().equals("AbstractPersistentCollection")
        || type.getSimpleName().equals("PersistentIdentifierBag")) {
      return null;
    }
    return Stream.of(type.getDeclaredFields())
        .filter(field -> field.getName().matches("bag|list|set|map|collection"))
        .findFirst()
        .map(ReflectiveAccess::to)
        .orElseGet(() -> contentsField(type.getSuperclass()));
  }

  private static Field initializedField(Class<?> type) throws NoSuchFieldException {
    return type.getSimpleName().equals("AbstractPersistentCollection")
        ? ReflectiveAccess.to(type.getDeclaredField("initialized"))
        : initializedField(type.getSuperclass());
  }
}
