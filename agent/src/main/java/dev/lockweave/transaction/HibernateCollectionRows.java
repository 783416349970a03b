package dev.lockweave.transaction;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the contents or a snapshot of a Hibernate collection into rows, and compares those. */
final class HibernateCollectionRows {
  private static final List<ColumnValue> NO_KEY = Collections.emptyList();

  private final Object session;
  private final Object persister;
  private final Object elementType;
  private final boolean isMap;
  private final HibernateValues comparison;

  HibernateCollectionRows(Object session, Object collection, Object persister) {
    this.session = session;
    this.persister = persister;
    this.elementType = DynamicCalls.get(persister, "getElementType");
    this.isMap = collection instanceof Map;
    this.comparison = new HibernateValues(session);
  }

  /** Compares two snapshots of a collection that has a table of its own. */
  boolean differ(Object loaded, Object stored) {
    // An element that the session itself has stored lacks the parts that Hibernate only reads.
    boolean[] written =
        HibernateValues.isEmbedded(elementType)
            ? (boolean[]) new SavedFields(persister).get("elementColumnIsSettable"::equals)
            : null;
    boolean isInverse = DynamicCalls.is(persister, "isInverse");
    return CollectionRow.haveChanged(
        of(loaded, written),
        of(stored, written),
        false,
        member -> isInverse ? isGoneOrWritten(member) : managed(member) == null);
  }

  /**
   * For a one-to-many. A child that this transaction has inserted gets its place or key only later,
   * and until then Hibernate cannot load the collection. So the children are found with a query.
   */
  boolean haveChildrenChanged(Object snapshot, HibernateEntity owner) {
    boolean isOrdered = !isMap && DynamicCalls.is(persister, "hasIndex");
    List<CollectionRow> loaded = new ArrayList<>();
    if (isMap) {
      loaded.addAll(of(snapshot));
    } else {
      elementsOf(snapshot).forEach(child -> add(loaded, NO_KEY, child, null));
    }
    return CollectionRow.haveChanged(
        loaded, queryChildren(owner, isOrdered), isOrdered, this::isGoneOrWritten);
  }

  private List<CollectionRow> queryChildren(HibernateEntity owner, boolean isOrdered) {
    Object declarer = DynamicCalls.get(persister, "getOwnerEntityPersister");
    String entityName = (String) DynamicCalls.get(declarer, "getEntityName");
    String role = (String) DynamicCalls.get(persister, "getRole");
    HibernateQuery query = new HibernateQuery(owner);
    String alias = query.join("join", "e" + role.substring(entityName.length()));
    AtomicReference<@Nullable Object> child = new AtomicReference<>();
    AtomicReference<List<ColumnValue>> key = new AtomicReference<>(NO_KEY);
    query.select(alias, child::set);
    if (isMap) {
      query.select("key(" + alias + ")", value -> key.set(keyColumns(value)));
    } else if (isOrdered) {
      query.orderBy("index(" + alias + ")");
    }
    List<CollectionRow> rows = new ArrayList<>();
    query.run(() -> add(rows, Objects.requireNonNull(key.get()), child.get(), null));
    return rows;
  }

  /** A place in a list with an order column counts as a key. */
  List<CollectionRow> of(Object elements) {
    return of(elements, null);
  }

  private List<CollectionRow> of(Object elements, boolean @Nullable [] onlyColumns) {
    List<CollectionRow> rows = new ArrayList<>();
    if (isMap) {
      ((Map<?, ?>) elements)
          .forEach((key, value) -> add(rows, keyColumns(key), value, onlyColumns));
      return rows;
    }
    boolean hasIndex = DynamicCalls.is(persister, "hasIndex");
    int place = 0;
    for (Object element : elementsOf(elements)) {
      add(rows, hasIndex ? Arrays.asList(ColumnValue.of(place++)) : NO_KEY, element, onlyColumns);
    }
    return rows;
  }

  /** The snapshot of a set is a map. */
  private static Collection<?> elementsOf(Object elements) {
    if (elements instanceof Map) {
      return ((Map<?, ?>) elements).values();
    }
    return elements instanceof Collection
        ? (Collection<?>) elements
        : IntStream.range(0, Array.getLength(elements))
            .mapToObj(i -> Array.get(elements, i))
            .collect(Collectors.toList());
  }

  private List<ColumnValue> keyColumns(@Nullable Object key) {
    return comparison.columnsOf(DynamicCalls.get(persister, "getIndexType"), key);
  }

  private void add(
      List<CollectionRow> rows,
      List<ColumnValue> key,
      @Nullable Object element,
      boolean @Nullable [] onlyColumns) {
    List<ColumnValue> columns = comparison.columnsOf(elementType, element);
    // The lengths differ if one value takes several columns.
    if (onlyColumns != null && onlyColumns.length == columns.size()) {
      columns =
          IntStream.range(0, onlyColumns.length)
              .filter(i -> onlyColumns[i])
              .mapToObj(columns::get)
              .collect(Collectors.toList());
    }
    // Hibernate stores no null element, and reads a row of nulls as none.
    if (element == null || columns.stream().allMatch(ColumnValue::isNull)) {
      return;
    }
    Object member = null;
    if (HibernateValues.isEntity(elementType)) {
      HibernateEntity behindProxy = managed(element);
      member = behindProxy == null ? element : behindProxy.entity;
    }
    rows.add(new CollectionRow(key, columns, member));
  }

  private boolean isGoneOrWritten(Object member) {
    HibernateEntity managed = managed(member);
    return managed == null || managed.isWrittenByThisTransaction();
  }

  private @Nullable HibernateEntity managed(Object entity) {
    return HibernateEntity.findBehindProxy(session, entity);
  }
}
