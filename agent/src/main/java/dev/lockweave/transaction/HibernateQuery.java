package dev.lockweave.transaction;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An HQL query about one entity, whose alias is {@code e}. It flushes nothing. */
final class HibernateQuery {
  private final HibernateEntity managed;
  private final List<String> items = new ArrayList<>();
  private final List<Consumer<@Nullable Object>> receivers = new ArrayList<>();
  private final List<String> joins = new ArrayList<>();
  private String order = "";
  private boolean ignoresFilters;

  HibernateQuery(HibernateEntity managed) {
    this.managed = managed;
  }

  void select(String item, Consumer<@Nullable Object> receiver) {
    items.add(item);
    receivers.add(receiver);
  }

  /** Returns the alias of what is joined. */
  String join(String kind, String path) {
    String alias = "j" + joins.size();
    joins.add(kind + " " + path + " " + alias);
    return alias;
  }

  void orderBy(String item) {
    order = "order by " + item;
  }

  /** The session's filters may hide a row that a lookup by identifier has found. */
  void ignoreFilters() {
    ignoresFilters = true;
  }

  void run() {
    run(() -> {});
  }

  /** For each row, passes the items to their receivers and then calls {@code afterRow}. */
  void run(Runnable afterRow) {
    if (items.isEmpty()) {
      return;
    }
    for (Object row : ignoresFilters ? listWithoutFilters() : list()) {
      for (int i = 0; i < items.size(); i++) {
        receivers.get(i).accept(items.size() == 1 ? row : ((Object[]) row)[i]);
      }
      afterRow.run();
    }
  }

  private List<?> list() {
    return (List<?>) DynamicCalls.get(create(), "list");
  }

  @SuppressWarnings("unchecked")
  private List<?> listWithoutFilters() {
    Object influencers = DynamicCalls.get(managed.session, "getLoadQueryInfluencers");
    Map<Object, Object> enabled =
        (Map<Object, Object>) DynamicCalls.get(influencers, "getEnabledFilters");
    Map<Object, Object> saved = new LinkedHashMap<>(enabled);
    enabled.clear();
    try {
      return list();
    } finally {
      enabled.putAll(saved);
    }
  }

  private Object create() {
    Map<String, @Nullable Object> key = key();
    List<String> conditions = new ArrayList<>();
    key.keySet().forEach(path -> conditions.add(path + " = :p" + conditions.size()));
    String hql =
        String.format(
            "select %s from %s e %s where %s %s",
            String.join(", ", items),
            DynamicCalls.get(managed.persister, "getEntityName"),
            String.join(" ", joins),
            String.join(" and ", conditions),
            order);
    Object session = managed.session;
    Object query =
        DynamicCalls.get(
            session, managed.isBeforeVersion6() ? "createQuery" : "createSelectionQuery", hql);
    String setter = "setHibernateFlushMode";
    DynamicCalls.call(
        query,
        DynamicCalls.has(query, setter) ? setter : "setFlushMode",
        DynamicCalls.constant("org.hibernate.FlushMode", session, "MANUAL"));
    int parameter = 0;
    for (Object value : key.values()) {
      DynamicCalls.call(query, "setParameter", "p" + parameter++, value);
    }
    return query;
  }

  /** The paths that identify the entity, with their values. */
  private Map<String, @Nullable Object> key() {
    Object idType = DynamicCalls.get(managed.persister, "getIdentifierType");
    boolean isIdClass =
        HibernateValues.isEmbedded(idType)
            && DynamicCalls.call(managed.persister, "getIdentifierPropertyName") == null;
    List<String> parts =
        isIdClass && managed.isBeforeVersion6()
            ? Arrays.asList((String[]) DynamicCalls.get(idType, "getPropertyNames"))
            : Collections.emptyList();
    if (!parts.contains("id")) {
      return Collections.singletonMap("e", managed.entity);
    }
    // Hibernate 4 would take the part of that name for the whole identifier.
    Object id = DynamicCalls.get(managed.entry, "getId");
    Map<String, @Nullable Object> key = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      key.put("e." + parts.get(i), new HibernateValues(managed.session).part(idType, id, i));
    }
    return key;
  }
}
