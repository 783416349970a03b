package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity with what its Hibernate session knows of it. It is refreshed property by property,
 * because {@code Session.refresh} cascades and replaces collections, and so discards changes.
 */
final class HibernateEntity {
  private final Object session;
  private final Object entity;
  private final Object entry;
  private final Object persister;
  private final Object[] types;

  private HibernateEntity(Object session, Object entity, Object entry) {
    this.session = session;
    this.entity = entity;
    this.entry = entry;
    this.persister = DynamicCalls.get(entry, "getPersister");
    this.types = (Object[]) DynamicCalls.get(persister, "getPropertyTypes");
  }

  /** Null unless the session manages the entity and has finished loading it. */
  static @Nullable HibernateEntity find(Object session, Object entity) {
    Object entry =
        DynamicCalls.call(HibernateSession.persistenceContext(session), "getEntry", entity);
    String status = entry == null ? "" : String.valueOf(DynamicCalls.call(entry, "getStatus"));
    return entry != null && (status.equals("MANAGED") || status.equals("READ_ONLY"))
        ? new HibernateEntity(session, entity, entry)
        : null;
  }

  /** As {@link #find}, for a value that may be a proxy. It loads nothing. */
  static @Nullable HibernateEntity findBehindProxy(Object session, Object value) {
    if (value.getClass().getName().startsWith("java.")) {
      return null;
    }
    if (!isProxy(value)) {
      return find(session, value);
    }
    Object initializer = DynamicCalls.get(value, "getHibernateLazyInitializer");
    return DynamicCalls.is(initializer, "isUninitialized")
        ? null
        : find(session, DynamicCalls.get(initializer, "getImplementation"));
  }

  /** By its interfaces, since reflecting on an application's methods can fail on absent classes. */
  private static boolean isProxy(Object value) {
    return Stream.of(value.getClass().getInterfaces())
        .anyMatch(type -> type.getName().equals("org.hibernate.proxy.HibernateProxy"));
  }

  Object entity() {
    return entity;
  }

  HibernateRow row() {
    return new HibernateRow(session, persister, DynamicCalls.get(entry, "getId"));
  }

  boolean isVersioned() {
    return DynamicCalls.is(persister, "isVersioned");
  }

  List<Object> referencedEntities() {
    List<Object> referenced = new ArrayList<>();
    @Nullable Object[] values = null;
    for (int i = 0; i < types.length; i++) {
      if (DynamicCalls.is(types[i], "isEntityType")) {
        values = values == null ? values() : values;
        Object value = values[i];
        if (value != null) {
          referenced.add(value);
        }
      }
    }
    return referenced;
  }

  /** Whether the row differs from what the session last read or wrote. */
  boolean hasRowChanged() {
    Object[] loaded = loadedState();
    Object[] row = loaded == null || isWrittenByThisTransaction() ? null : row().read(loaded);
    if (loaded == null || row == null) {
      return false;
    }
    return changedInRow(row, loaded, PropertyComparison::isSameAsColumn)
        .anyMatch(i -> isOverwritten(i, loaded));
  }

  /** Whether a flush would write the entity, or cascade from it to a new one. */
  boolean mayNeedFlush() {
    @Nullable Object[] loaded = loadedState();
    if (loaded == null) {
      return !isReadOnly();
    }
    @Nullable Object[] values = values();
    // Hibernate also writes what only looks changed, and that must happen under the lock too.
    return DynamicCalls.call(persister, "findDirty", values, loaded, entity, session) != null
        || IntStream.range(0, types.length)
            .anyMatch(i -> isRelinked(types[i], values[i], loaded[i]));
  }

  /** Hibernate's dirty check passes over a replaced collection and an inverse one-to-one. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isRelinked(Object type, @Nullable Object value, @Nullable Object loaded) {
    if (value == loaded || DynamicCalls.is(type, "isAssociationType")) {
      return value != loaded;
    }
    return DynamicCalls.is(type, "isComponentType")
        && Stream.of((Object[]) DynamicCalls.get(type, "getSubtypes"))
            .anyMatch(part -> isRelinked(part, value, loaded));
  }

  /** With dynamic updates, Hibernate writes only the properties that have been changed. */
  private boolean isOverwritten(int property, Object[] loaded) {
    Object mapping = DynamicCalls.get(persister, "getEntityMetamodel");
    if (!DynamicCalls.is(mapping, "isDynamicUpdate")) {
      return true;
    }
    Object dirty = DynamicCalls.call(persister, "findDirty", values(), loaded, entity, session);
    return dirty == null || IntStream.of((int[]) dirty).anyMatch(i -> i == property);
  }

  /**
   * Returns false, and changes nothing, if the caller has changed the entity or its row is gone.
   *
   * @param postLoadListeners Hibernate's listeners, one of which calls {@code @PostLoad} methods
   */
  boolean refresh(List<Object> postLoadListeners) {
    if (isWrittenByThisTransaction() || !DynamicCalls.is(persister, "isMutable")) {
      return true;
    }
    @Nullable Object[] values = values();
    // Null for a read-only entity, and for one that was reattached with the caller's changes.
    @Nullable Object[] loaded = loadedState();
    if (loaded == null ? !isReadOnly() : isDirty(values, loaded)) {
      return false;
    }
    @Nullable Object[] known = loaded != null ? loaded : values;
    HibernateRow source = row();
    // The dirty check leaves these out, although the caller may have set them.
    int[] readOnly =
        IntStream.of(source.readOnlyProperties())
            .filter(i -> PropertyComparison.isExactlySame(known[i], values[i]))
            .toArray();
    Object[] row = source.read(known, readOnly);
    if (row == null) {
      return false;
    }
    int[] changed =
        IntStream.concat(
                changedInRow(row, known, PropertyComparison::isExactlySame),
                IntStream.of(readOnly)
                    .filter(i -> !PropertyComparison.isExactlySame(known[i], row[i])))
            .distinct()
            .toArray();
    // A new version must not vouch for a value that could not be refreshed with it.
    if (changed.length > 0 && isVersioned() && hasIncomparableValue(values)) {
      return false;
    }
    if (!IntStream.of(changed).allMatch(i -> canResolve(types[i]))) {
      return false;
    }
    for (int i : changed) {
      values[i] = resolve(types[i], row[i]);
    }
    for (int i : changed) {
      DynamicCalls.call(persister, "setPropertyValue", entity, i, values[i]);
    }
    if (loaded != null && changed.length > 0) {
      recordAsLoaded(values, loaded.clone(), changed);
    }
    if (changed.length > 0) {
      postLoadListeners.forEach(this::callPostLoadMethods);
    }
    return true;
  }

  /** What they derived from the old values would otherwise stay, and might be written back. */
  private void callPostLoadMethods(Object listener) {
    Object event = DynamicCalls.create("org.hibernate.event.spi.PostLoadEvent", session, session);
    DynamicCalls.call(event, "setEntity", entity);
    DynamicCalls.call(event, "setId", DynamicCalls.get(entry, "getId"));
    DynamicCalls.call(event, "setPersister", persister);
    DynamicCalls.call(listener, "onPostLoad", event);
  }

  private boolean isReadOnly() {
    return DynamicCalls.get(entry, "getStatus").toString().equals("READ_ONLY");
  }

  private void recordAsLoaded(@Nullable Object[] values, @Nullable Object[] loaded, int[] changed) {
    for (int i : changed) {
      loaded[i] = copy(types[i], values[i]);
    }
    Object version = isVersioned() ? DynamicCalls.call(persister, "getVersion", entity) : null;
    Object lockMode = DynamicCalls.get(entry, "getLockMode");
    DynamicCalls.call(entry, "postUpdate", entity, loaded, version);
    DynamicCalls.call(entry, "setLockMode", lockMode);
  }

  /**
   * This transaction has written the row or has yet to insert it, so nobody else has changed it.
   */
  boolean isWrittenByThisTransaction() {
    return !DynamicCalls.is(entry, "isExistsInDatabase")
        || ((Enum<?>) DynamicCalls.get(entry, "getLockMode")).name().equals("WRITE");
  }

  private boolean isDirty(@Nullable Object[] values, @Nullable Object[] loaded) {
    try {
      Object dirty = DynamicCalls.call(persister, "findDirty", values, loaded, entity, session);
      return indexes(dirty)
          .anyMatch(i -> differs(i, loaded[i], values[i], PropertyComparison::isExactlySame));
    } catch (RuntimeException refersToUnsavedEntity) {
      return true;
    }
  }

  private IntStream changedInRow(
      Object[] row, @Nullable Object[] state, BiPredicate<Object, Object> same) {
    return indexes(DynamicCalls.call(persister, "findModified", row, state, entity, session))
        .filter(
            i ->
                differs(
                    i,
                    state[i],
                    DynamicCalls.is(types[i], "isComponentType")
                        ? resolve(types[i], row[i])
                        : row[i],
                    same));
  }

  private static IntStream indexes(@Nullable Object found) {
    return found == null ? IntStream.empty() : IntStream.of((int[]) found);
  }

  /**
   * Takes a second look at a property that Hibernate has found changed, as it always finds LOBs and
   * values that have no {@code equals}.
   */
  private boolean differs(
      int property,
      @Nullable Object known,
      @Nullable Object other,
      BiPredicate<Object, Object> same) {
    return known == null
        || other == null
        || DynamicCalls.is(types[property], "isAssociationType")
        || (!same.test(known, other) && isComparable(types[property], known));
  }

  private boolean hasIncomparableValue(@Nullable Object[] values) {
    return IntStream.range(0, types.length)
        .anyMatch(i -> values[i] != null && !isComparable(types[i], values[i]));
  }

  /** False for a value that differs even from its own copy. */
  private boolean isComparable(Object type, @Nullable Object value) {
    if (DynamicCalls.is(type, "isAssociationType") || PropertyComparison.isLob(value)) {
      return true;
    }
    Object copy = copy(type, value);
    return DynamicCalls.is(type, "isSame", value, copy)
        || PropertyComparison.isExactlySame(value, copy);
  }

  private static boolean canResolve(Object type) {
    return HibernateRow.isBeforeVersion6(type)
        || !DynamicCalls.is(type, "isAssociationType")
        || (DynamicCalls.is(type, "isEntityType")
            && DynamicCalls.is(type, "isReferenceToPrimaryKey"));
  }

  /** A row holds an association as an identifier, and before version 6 a component as an array. */
  private @Nullable Object resolve(Object type, @Nullable Object column) {
    if (HibernateRow.isBeforeVersion6(type)) {
      return DynamicCalls.call(type, "resolve", column, session, entity);
    }
    if (column == null || !DynamicCalls.is(type, "isEntityType")) {
      return column;
    }
    Object entityName = DynamicCalls.get(type, "getAssociatedEntityName");
    return DynamicCalls.call(session, "internalLoad", entityName, column, true, false);
  }

  private @Nullable Object copy(Object type, @Nullable Object value) {
    return DynamicCalls.call(type, "deepCopy", value, DynamicCalls.get(session, "getFactory"));
  }

  private @Nullable Object[] values() {
    return (Object[]) DynamicCalls.get(persister, "getPropertyValues", entity);
  }

  private Object @Nullable [] loadedState() {
    return (Object[]) DynamicCalls.call(entry, "getLoadedState");
  }
}
