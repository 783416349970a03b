package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveCalls;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads an entity's current row through its Hibernate session, which stays as it is. */
final class HibernateRow {
  private final Object session;
  private final Object persister;
  private final Object id;
  private final Object[] types;

  HibernateRow(Object session, Object persister, Object id) {
    this.session = session;
    this.persister = persister;
    this.id = id;
    this.types = (Object[]) DynamicCalls.get(persister, "getPropertyTypes");
  }

  static boolean isBeforeVersion6(Object type) {
    return DynamicCalls.has(type, "resolve");
  }

  /** The properties with plain values that an update never writes. */
  int[] readOnlyProperties() {
    boolean[] updatable = flags("getPropertyUpdateability");
    boolean[] lazy = flags("getPropertyLaziness");
    return IntStream.range(0, types.length)
        .filter(i -> !updatable[i] && !lazy[i] && !isSynthetic(i))
        .filter(i -> !DynamicCalls.is(types[i], "isAssociationType") && !isComponent(i))
        .toArray();
  }

  /**
   * Returns the row's value for each property that can be updated and for {@code alsoProperties},
   * or null if the row is gone.
   *
   * @param known the values to keep for the embedded properties that are not read
   */
  @Nullable Object @Nullable [] read(@Nullable Object[] known, int... alsoProperties) {
    @Nullable Object[] row =
        (Object[]) DynamicCalls.call(persister, "getDatabaseSnapshot", id, session);
    if (row == null) {
      return null;
    }
    // From version 6 on, Hibernate's snapshot of a row leaves its embedded values out.
    int[] embedded =
        IntStream.range(0, types.length)
            .filter(i -> isComponent(i) && !isBeforeVersion6(types[i]))
            .toArray();
    boolean[] updatable = flags("getPropertyUpdateability");
    IntStream.concat(IntStream.of(embedded), IntStream.of(alsoProperties))
        .forEach(i -> row[i] = known[i]);
    readInto(
        row,
        IntStream.concat(
                IntStream.of(embedded).filter(i -> updatable[i] && !isSynthetic(i)),
                IntStream.of(alsoProperties))
            .toArray());
    return row;
  }

  private void readInto(@Nullable Object[] row, int[] properties) {
    if (properties.length == 0) {
      return;
    }
    List<?> results =
        select(
            IntStream.of(properties)
                .mapToObj(i -> "e." + name(i))
                .collect(Collectors.joining(", ")),
            "");
    for (int i = 0; i < properties.length && !results.isEmpty(); i++) {
      row[properties[i]] = properties.length == 1 ? results.get(0) : ((Object[]) results.get(0))[i];
    }
  }

  /** Runs a query in which {@code e} is the entity. It flushes nothing. */
  List<?> select(String items, String join) {
    boolean isOld = isBeforeVersion6(DynamicCalls.get(persister, "getIdentifierType"));
    Object idProperty = DynamicCalls.call(persister, "getIdentifierPropertyName");
    String hql =
        String.format(
            "select %s from %s e %s where %s = :id",
            items,
            DynamicCalls.get(persister, "getEntityName"),
            join,
            isOld ? "e." + (idProperty == null ? "id" : idProperty) : "id(e)");
    Object query = DynamicCalls.get(session, isOld ? "createQuery" : "createSelectionQuery", hql);
    Class<?> flushModes = ReflectiveCalls.type("org.hibernate.FlushMode", session.getClass());
    Object manual =
        ReflectiveCalls.get(
            ReflectiveCalls.method(flushModes, "valueOf", String.class), null, "MANUAL");
    String setter = "setHibernateFlushMode";
    DynamicCalls.call(query, DynamicCalls.has(query, setter) ? setter : "setFlushMode", manual);
    DynamicCalls.call(query, "setParameter", "id", id);
    return (List<?>) DynamicCalls.get(query, "list");
  }

  private boolean isComponent(int property) {
    return DynamicCalls.is(types[property], "isComponentType");
  }

  /** Hibernate lists back references, and the identifier of an IdClass, as properties too. */
  private boolean isSynthetic(int property) {
    return name(property).startsWith("_");
  }

  private String name(int property) {
    return ((String[]) DynamicCalls.get(persister, "getPropertyNames"))[property];
  }

  private boolean[] flags(String getter) {
    return (boolean[]) DynamicCalls.get(persister, getter);
  }
}
