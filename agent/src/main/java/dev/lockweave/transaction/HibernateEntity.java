package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
    Object[] row = loaded == null || isWrittenByThisTransaction() ? null : readRow();
    if (loaded == null || row == null) {
      return false;
    }
    return IntStream.of(changedInRow(row, loaded))
        .filter(i -> !StoredValues.differByRounding(loaded[i], row[i]))
        .anyMatch(i -> isOverwritten(i, loaded));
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
   */
  boolean refresh() {
    if (isWrittenByThisTransaction() || !DynamicCalls.is(persister, "isMutable")) {
      return true;
    }
    @Nullable Object[] values = values();
    // Null for a read-only entity, and for one that was reattached with the caller's changes.
    @Nullable Object[] loaded = loadedState();
    if (loaded == null && !DynamicCalls.get(entry, "getStatus").toString().equals("READ_ONLY")) {
      return false;
    }
    Object[] row = loaded != null && isDirty(values, loaded) ? null : readRow();
    if (row == null) {
      return false;
    }
    int[] changed = changedInRow(row, loaded != null ? loaded : values);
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
    return true;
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
  private boolean isWrittenByThisTransaction() {
    return !DynamicCalls.is(entry, "isExistsInDatabase")
        || ((Enum<?>) DynamicCalls.get(entry, "getLockMode")).name().equals("WRITE");
  }

  private boolean isDirty(@Nullable Object[] values, @Nullable Object[] loaded) {
    try {
      Object dirty = DynamicCalls.call(persister, "findDirty", values, loaded, entity, session);
      return comparable(dirty, loaded).length > 0;
    } catch (RuntimeException refersToUnsavedEntity) {
      return true;
    }
  }

  private int[] changedInRow(Object[] row, @Nullable Object[] state) {
    return comparable(
        DynamicCalls.call(persister, "findModified", row, state, entity, session), state);
  }

  /** Leaves out the properties that always look changed: LOBs, and values that have no equals. */
  private int[] comparable(@Nullable Object indexes, @Nullable Object[] state) {
    return IntStream.of(indexes == null ? new int[0] : (int[]) indexes)
        .filter(i -> state[i] == null || isComparable(types[i], state[i]))
        .toArray();
  }

  private boolean hasIncomparableValue(@Nullable Object[] values) {
    return IntStream.range(0, types.length)
        .anyMatch(i -> values[i] != null && !isComparable(types[i], values[i]));
  }

  private boolean isComparable(Object type, @Nullable Object value) {
    if (DynamicCalls.is(type, "isAssociationType")) {
      return true;
    }
    return !(value instanceof java.sql.Blob || value instanceof java.sql.Clob)
        && DynamicCalls.is(type, "isSame", value, copy(type, value));
  }

  private static boolean canResolve(Object type) {
    return isBeforeVersion6(type)
        || !DynamicCalls.is(type, "isAssociationType")
        || (DynamicCalls.is(type, "isEntityType")
            && DynamicCalls.is(type, "isReferenceToPrimaryKey"));
  }

  /** A row holds an association as an identifier, and before version 6 a component as an array. */
  private @Nullable Object resolve(Object type, @Nullable Object column) {
    if (isBeforeVersion6(type)) {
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

  private @Nullable Object @Nullable [] readRow() {
    Object id = DynamicCalls.get(entry, "getId");
    @Nullable Object[] row =
        (Object[]) DynamicCalls.call(persister, "getDatabaseSnapshot", id, session);
    for (int i = 0; row != null && i < types.length; i++) {
      if (DynamicCalls.is(types[i], "isComponentType") && !isBeforeVersion6(types[i])) {
        row[i] = readComponent(i, id);
      }
    }
    return row;
  }

  /** From version 6 on, Hibernate's snapshot of a row leaves its embedded values out. */
  private @Nullable Object readComponent(int index, Object id) {
    String property = ((String[]) DynamicCalls.get(persister, "getPropertyNames"))[index];
    // The identifier of an entity with an IdClass is listed as a component too.
    if (property.startsWith("_")
        || !((boolean[]) DynamicCalls.get(persister, "getPropertyUpdateability"))[index]) {
      return values()[index];
    }
    String entityName = (String) DynamicCalls.get(persister, "getEntityName");
    Object query =
        DynamicCalls.get(
            session,
            "createSelectionQuery",
            "select e." + property + " from " + entityName + " e where id(e) = :id");
    Class<?> flushModes = ReflectiveCalls.type("org.hibernate.FlushMode", session.getClass());
    Object manual =
        ReflectiveCalls.get(
            ReflectiveCalls.method(flushModes, "valueOf", String.class), null, "MANUAL");
    DynamicCalls.call(query, "setHibernateFlushMode", manual);
    DynamicCalls.call(query, "setParameter", "id", id);
    List<?> rows = (List<?>) DynamicCalls.get(query, "list");
    return rows.isEmpty() ? values()[index] : rows.get(0);
  }

  private static boolean isBeforeVersion6(Object type) {
    return DynamicCalls.has(type, "resolve");
  }
}
