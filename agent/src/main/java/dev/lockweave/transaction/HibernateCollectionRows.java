package dev.lockweave.transaction;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a Hibernate collection's rows with what the session last read or wrote of them. */
final class HibernateCollectionRows {
  private HibernateCollectionRows() {}

  /** It leaves the collection, and the caller's changes to it, as they are. */
  static boolean haveChanged(Object session, Object collection) {
    Object context = HibernateSession.persistenceContext(session);
    Object entry = DynamicCalls.call(context, "getCollectionEntry", collection);
    Object persister = entry == null ? null : DynamicCalls.call(entry, "getLoadedPersister");
    Object snapshot = entry == null ? null : DynamicCalls.call(entry, "getSnapshot");
    Object ownerEntity = DynamicCalls.call(collection, "getOwner");
    HibernateEntity owner = ownerEntity == null ? null : HibernateEntity.find(session, ownerEntity);
    if (persister == null || snapshot == null || owner == null) {
      return false;
    }
    String ownerName =
        (String)
            DynamicCalls.get(
                DynamicCalls.get(persister, "getOwnerEntityPersister"), "getEntityName");
    String role = (String) DynamicCalls.get(persister, "getRole");
    String join = "join e" + role.substring(ownerName.length()) + " x";
    Object elementType = DynamicCalls.get(persister, "getElementType");
    if (DynamicCalls.is(elementType, "isEntityType")) {
      return haveOtherMembers(session, elements(snapshot), owner.row().select("x", join));
    }
    return haveOtherValues(
        session,
        persister,
        collection instanceof Map,
        snapshot,
        items -> owner.row().select(items, join));
  }

  private static boolean haveOtherValues(
      Object session,
      Object persister,
      boolean isMap,
      Object snapshot,
      Function<String, List<?>> select) {
    Object elementType = DynamicCalls.get(persister, "getElementType");
    boolean withKeys = isMap && isPlain(DynamicCalls.get(persister, "getIndexType"));
    List<String> items = new ArrayList<>();
    List<Function<Object, @Nullable Object>> getters = new ArrayList<>();
    addColumns(session, elementType, items, getters);
    if (items.isEmpty()) {
      return false;
    }
    List<List<@Nullable Object>> loaded = new ArrayList<>();
    if (withKeys) {
      items.add("index(x)");
      ((Map<?, ?>) snapshot)
          .forEach(
              (key, value) -> {
                if (value != null) {
                  List<@Nullable Object> columns = columnsOf(value, getters);
                  columns.add(key);
                  loaded.add(columns);
                }
              });
    } else {
      elements(snapshot).forEach(element -> loaded.add(columnsOf(element, getters)));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Object row : select.apply(String.join(", ", items))) {
      rows.add(items.size() == 1 ? Collections.singletonList(row) : Arrays.asList((Object[]) row));
    }
    // Hibernate reads a row of nulls as no element.
    rows.removeIf(row -> row.stream().limit(getters.size()).allMatch(Objects::isNull));
    loaded.removeIf(row -> row.stream().limit(getters.size()).allMatch(Objects::isNull));
    return !PropertyComparison.areSameAsRows(loaded, rows);
  }

  /** An embedded value is compared by its plain properties. Hibernate 4 cannot select it whole. */
  private static void addColumns(
      Object session,
      Object type,
      List<String> items,
      List<Function<Object, @Nullable Object>> getters) {
    if (isPlain(type)) {
      items.add("x");
      getters.add(element -> element);
    } else if (DynamicCalls.is(type, "isComponentType") && !DynamicCalls.is(type, "isAnyType")) {
      String[] names = (String[]) DynamicCalls.get(type, "getPropertyNames");
      Object[] parts = (Object[]) DynamicCalls.get(type, "getSubtypes");
      for (int i :
          IntStream.range(0, parts.length).filter(part -> isPlain(parts[part])).toArray()) {
        items.add("x." + names[i]);
        getters.add(element -> DynamicCalls.call(type, "getPropertyValue", element, i, session));
      }
    }
  }

  private static List<@Nullable Object> columnsOf(
      Object element, List<Function<Object, @Nullable Object>> getters) {
    List<@Nullable Object> columns = new ArrayList<>();
    getters.forEach(getter -> columns.add(getter.apply(element)));
    return columns;
  }

  private static boolean isPlain(Object type) {
    return !DynamicCalls.is(type, "isAssociationType") && !DynamicCalls.is(type, "isComponentType");
  }

  /** A snapshot is a map, a list or an array. Hibernate stores no null element. */
  private static List<Object> elements(Object snapshot) {
    Collection<?> all =
        snapshot instanceof Map
            ? ((Map<?, ?>) snapshot).values()
            : snapshot instanceof Collection
                ? (Collection<?>) snapshot
                : IntStream.range(0, Array.getLength(snapshot))
                    .mapToObj(i -> Array.get(snapshot, i))
                    .collect(Collectors.toList());
    return all.stream().filter(Objects::nonNull).collect(Collectors.toList());
  }

  /** The transaction itself may have inserted, moved or deleted a child since the snapshot. */
  private static boolean haveOtherMembers(Object session, List<Object> loaded, List<?> rows) {
    Map<@Nullable Object, Object> unmatched = byId(session, loaded);
    byId(session, rows)
        .forEach(
            (id, member) -> {
              if (unmatched.remove(id) == null) {
                unmatched.put(id, member);
              }
            });
    return unmatched.values().stream()
        .map(member -> HibernateEntity.findBehindProxy(session, member))
        .anyMatch(member -> member != null && !member.isWrittenByThisTransaction());
  }

  private static Map<@Nullable Object, Object> byId(Object session, List<?> entities) {
    Map<@Nullable Object, Object> byId = new HashMap<>();
    for (Object entity : entities) {
      byId.put(DynamicCalls.call(session, "getContextEntityIdentifier", entity), entity);
    }
    return byId;
  }
}
