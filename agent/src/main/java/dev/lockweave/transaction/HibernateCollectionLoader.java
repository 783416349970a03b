package dev.lockweave.transaction;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a loaded Hibernate collection again, to refresh it or to compare it. It lets
 * Hibernate load the collection a second time, so that any kind of element, key and order is read
 * just as it was the first time.
 */
final class HibernateCollectionLoader {
  /** The field in which each kind of persistent collection keeps its elements. */
  private static final Predicate<String> CONTENTS =
      Arrays.asList("bag", "list", "set", "map", "collection", "values")::contains;

  /** An identifier bag keeps this beside its elements, and matches the two by position. */
  private static final Predicate<String> ROW_IDS = "identifiers"::equals;

  private final Object session;
  private final Object collection;

  private final @Nullable Object entry;

  HibernateCollectionLoader(Object session, Object collection) {
    this.session = session;
    this.collection = collection;

    this.entry =
        DynamicCalls.call(
            HibernateSession.persistenceContext(session), "getCollectionEntry", collection);
  }

  /** The plain collection or map inside, or null for an array. */
  @Nullable Object contents() {
    return new SavedFields(collection).get(CONTENTS);
  }

  boolean canReload() {
    return entry != null
        && contents() != null
        && !DynamicCalls.is(collection, "isDirectlyAccessible")
        && !HibernateCollection.isChanged(collection, entry);
  }

  /**
   * The contents stay the same object, because an iterator of the caller's may be working on it.
   */
  void reload() {
    Object persister = DynamicCalls.get(Objects.requireNonNull(entry), "getLoadedPersister");
    SavedFields before = new SavedFields(collection);
    Object old = Objects.requireNonNull(before.get(CONTENTS));
    Object fresh;
    try {
      loadAgain(before);
      fresh = Objects.requireNonNull(contents());
    } catch (RuntimeException failure) {
      before.restore(ROW_IDS);
      throw failure;
    } finally {
      before.restore(CONTENTS.or("initialized"::equals));
    }
    if (arePlainlySame(old, fresh)) {
      return;
    }
    boolean isOrdered =
        before.get(ROW_IDS) != null
            || DynamicCalls.is(persister, "hasOrdering")
            || DynamicCalls.is(persister, "hasManyToManyOrdering");
    HibernateCollectionRows rows = new HibernateCollectionRows(session, collection, persister);
    if (!CollectionRow.areSame(
        rows.of(old), rows.of(fresh), isOrdered, PropertyComparison::isExactlySame)) {
      copy(fresh, old);
    }
  }

  /** Settles the usual case without asking Hibernate about each element. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean arePlainlySame(Object old, Object fresh) {
    return old instanceof Collection
        && PropertyComparison.<@Nullable Object>sameInOrder(
            (Collection<?>) old,
            (Collection<?>) fresh,
            (one, other) ->
                one == other
                    || ((one instanceof String || one instanceof Number) && one.equals(other)));
  }

  @SuppressWarnings("unchecked")
  private static void copy(Object fresh, Object old) {
    if (old instanceof Map) {
      ((Map<?, ?>) old).clear();
      ((Map<Object, Object>) old).putAll((Map<?, ?>) fresh);
    } else if (old instanceof List && ((List<?>) old).size() == ((List<?>) fresh).size()) {
      // This does not break an iteration that is under way.
      Collections.copy((List<Object>) old, (List<?>) fresh);
    } else {
      ((Collection<?>) old).clear();
      ((Collection<Object>) old).addAll((Collection<?>) fresh);
    }
  }

  /** It leaves the collection, and the caller's changes to it, as they are. */
  boolean haveRowsChanged() {
    Object persister = entry == null ? null : DynamicCalls.call(entry, "getLoadedPersister");
    Object snapshot = entry == null ? null : DynamicCalls.call(entry, "getSnapshot");
    HibernateEntity owner = owner();
    if (entry == null || persister == null || snapshot == null || owner == null) {
      return false;
    }
    HibernateCollectionRows rows = new HibernateCollectionRows(session, collection, persister);
    return DynamicCalls.is(persister, "isOneToMany")
        ? rows.haveChildrenChanged(snapshot, owner)
        : rows.differ(snapshot, currentSnapshot(entry));
  }

  private Object currentSnapshot(Object collectionEntry) {
    SavedFields collectionBefore = new SavedFields(collection);
    SavedFields entryBefore = new SavedFields(collectionEntry);
    try {
      loadAgain(collectionBefore);
      return DynamicCalls.get(collectionEntry, "getSnapshot");
    } finally {
      collectionBefore.restore(any -> true);
      entryBefore.restore(any -> true);
    }
  }

  private void loadAgain(SavedFields fields) {
    HibernateEntity owner = owner();
    if (owner != null) {
      // Subselect fetching repeats the query that found the owner, which may no longer find it.
      DynamicCalls.call(
          DynamicCalls.get(HibernateSession.persistenceContext(session), "getBatchFetchQueue"),
          "removeSubselect",
          DynamicCalls.get(owner.entry, "getEntityKey"));
    }
    fields.overwrite(CONTENTS.or(ROW_IDS), null);
    fields.overwrite("initialized"::equals, false);
    DynamicCalls.call(collection, "forceInitialization");
  }

  private @Nullable HibernateEntity owner() {
    Object owner = DynamicCalls.call(collection, "getOwner");
    return owner == null ? null : HibernateEntity.findBehindProxy(session, owner);
  }
}
