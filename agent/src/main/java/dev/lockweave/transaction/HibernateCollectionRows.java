package dev.lockweave.transaction;

import java.lang.reflect.Array;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    if (DynamicCalls.is(elementType, "isAssociationType")) {
      // A many-to-any association cannot be joined.
      return false;
    }
    if (collection instanceof Map && hasPlainKeys(persister)) {
      List<Object> rows = new ArrayList<>();
      for (Object row : owner.row().select("index(x), x", join)) {
        rows.add(new SimpleEntry<>(((Object[]) row)[0], ((Object[]) row)[1]));
      }
      Map<?, ?> loaded = new HashMap<>((Map<?, ?>) snapshot);
      loaded.values().removeIf(Objects::isNull);
      return !PropertyComparison.areSameAsRows(loaded.entrySet(), rows);
    }
    return !PropertyComparison.areSameAsRows(
        elements(snapshot), elements(owner.row().select("x", join)));
  }

  private static boolean hasPlainKeys(Object persister) {
    Object type = DynamicCalls.get(persister, "getIndexType");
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
