package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reloads a Hibernate collection that was filled before the lock, when a locked body first uses it.
 * The collection keeps its identity, because the caller may hold a reference to it.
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
        || contents == null
        || !OrmSession.belongsTo(session, thread)
        || !isCalledByApplication(session)) {
      return null;
    }
    if (DynamicCalls.is(collection, "wasInitialized")) {
      if (isUnchanged(collection, session)) {
        reload(collection, contents, reader);
      }
      FreshnessMarks.markCurrent(collection, reader);
    }
    // Loading a collection does not read again the elements that the session has already.
    return (result, thrown) -> {
      Object loaded = thrown == null ? contents.get(collection) : null;
      Collection<?> elements =
          loaded instanceof Map ? ((Map<?, ?>) loaded).values() : (Collection<?>) loaded;
      if (elements != null && elements.size() <= OrmSession.MAX_ELEMENTS_TO_REFRESH) {
        OrmSession.refreshResult(new ArrayList<>(elements), reader);
      }
      return result;
    };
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

  private static boolean isUnchanged(Object collection, Object session) {
    Object context = HibernateSession.persistenceContext(session);
    Object entry = DynamicCalls.call(context, "getCollectionEntry", collection);
    Object persister = entry == null ? null : DynamicCalls.call(entry, "getLoadedPersister");
    return persister != null
        && DynamicCalls.is(persister, "isMutable")
        && !DynamicCalls.is(collection, "isDirty")
        && !DynamicCalls.is(collection, "isDirectlyAccessible")
        && DynamicCalls.is(collection, "equalsSnapshot", persister);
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
