package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entity with what its Hibernate session knows of it. Properties are known by their index. */
final class HibernateEntity {
  final Object session;
  final Object entity;
  final Object entry;
  final Object persister;
  final Object[] types;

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
    // An entity that has no class of its own is a map.
    if (value.getClass().getName().startsWith("java.") && !(value instanceof Map)) {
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

  boolean isBeforeVersion6() {
    return DynamicCalls.has(DynamicCalls.get(persister, "getIdentifierType"), "resolve");
  }

  boolean isVersioned() {
    return DynamicCalls.is(persister, "isVersioned");
  }

  List<Object> referencedEntities() {
    List<Object> referenced = new ArrayList<>();
    @Nullable Object[] values = null;
    for (int i = 0; i < types.length; i++) {
      if (HibernateValues.isEntity(types[i]) || HibernateValues.isAny(types[i])) {
        values = values == null ? values() : values;
        Object value = values[i];
        if (value != null) {
          referenced.add(value);
        }
      }
    }
    return referenced;
  }

  /** Whether a flush would write the entity, or cascade from it to a new one. */
  boolean mayNeedFlush() {
    @Nullable Object[] loaded = loadedState();
    if (loaded == null) {
      return !isReadOnly();
    }
    @Nullable Object[] values = values();
    // Hibernate also writes what only looks changed, and that must happen under the lock too.
    return dirtyProperties(values, loaded).findAny().isPresent()
        || IntStream.range(0, types.length)
            .anyMatch(i -> isRelinked(types[i], values[i], loaded[i]));
  }

  /** Hibernate's dirty check passes over a replaced collection and an inverse one-to-one. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isRelinked(Object type, @Nullable Object value, @Nullable Object loaded) {
    if (value == loaded || DynamicCalls.is(type, "isAssociationType")) {
      return value != loaded;
    }
    return HibernateValues.isEmbedded(type)
        && Stream.of(HibernateValues.partsOf(type))
            .anyMatch(part -> isRelinked(part, value, loaded));
  }

  /**
   * This transaction has written the row or has yet to insert it, so nobody else has changed it.
   */
  boolean isWrittenByThisTransaction() {
    return !DynamicCalls.is(entry, "isExistsInDatabase")
        || ((Enum<?>) DynamicCalls.get(entry, "getLockMode")).name().equals("WRITE");
  }

  boolean isReadOnly() {
    return DynamicCalls.get(entry, "getStatus").toString().equals("READ_ONLY");
  }

  /** The properties that Hibernate would write to get from {@code loaded} to {@code state}. */
  IntStream dirtyProperties(@Nullable Object[] state, @Nullable Object[] loaded) {
    Object dirty = DynamicCalls.call(persister, "findDirty", state, loaded, entity, session);
    return dirty == null ? IntStream.empty() : IntStream.of((int[]) dirty);
  }

  @Nullable Object[] values() {
    return (Object[]) DynamicCalls.get(persister, "getPropertyValues", entity);
  }

  /** Null for a read-only entity, and for one that was reattached with the caller's changes. */
  @Nullable Object @Nullable [] loadedState() {
    return (Object[]) DynamicCalls.call(entry, "getLoadedState");
  }
}
