package dev.lockweave.transaction;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an entity's current row through its Hibernate session. The entity stays as it is. */
final class HibernateRow {
  private final HibernateEntity managed;
  private final Object session;
  private final Object persister;
  private final HibernateValues comparison;
  private final boolean isBeforeVersion6;
  private final boolean canTakeSnapshot;
  private final String[] names;
  private final boolean[] updatable;

  HibernateRow(HibernateEntity managed) {
    this.managed = managed;
    this.session = managed.session;
    this.persister = managed.persister;
    this.comparison = new HibernateValues(session);
    this.isBeforeVersion6 = managed.isBeforeVersion6();
    this.canTakeSnapshot = HibernateSnapshots.workFor(managed);
    this.names = (String[]) DynamicCalls.get(persister, "getPropertyNames");
    this.updatable = (boolean[]) DynamicCalls.get(persister, "getPropertyUpdateability");
  }

  /** Whether an update would overwrite something that the session has neither read nor written. */
  boolean hasChanged() {
    @Nullable Object[] loaded = managed.loadedState();
    if (loaded == null || managed.isWrittenByThisTransaction()) {
      return false;
    }
    @Nullable Object[] stored = readWantedOnly(loaded, writtenByUpdate(loaded));
    return stored != null
        && managed
            .dirtyProperties(stored, loaded)
            .anyMatch(
                i ->
                    comparison.differ(
                        managed.types[i],
                        loaded[i],
                        stored[i],
                        PropertyComparison::isSameAsColumn));
  }

  /** With dynamic updates, Hibernate writes only the properties that have been changed. */
  private IntPredicate writtenByUpdate(@Nullable Object[] loaded) {
    Object mapping = DynamicCalls.get(persister, "getEntityMetamodel");
    BitSet dirty = new BitSet();
    if (DynamicCalls.is(mapping, "isDynamicUpdate")) {
      managed.dirtyProperties(managed.values(), loaded).forEach(dirty::set);
    }
    return i -> isUpdatable(i) && (dirty.isEmpty() || dirty.get(i));
  }

  /** Hibernate flags the inverse side of a one-to-one as updatable, but never writes it. */
  boolean isUpdatable(int property) {
    Object type = managed.types[property];
    return updatable[property]
        && !(HibernateValues.isEntity(type) && DynamicCalls.is(type, "isOneToOne"));
  }

  /**
   * Returns a copy of {@code known} in which the wanted properties have their current values, or
   * null if the row is gone. Collections are not read. An embedded value may come as an array of
   * its parts.
   */
  @Nullable Object @Nullable [] read(@Nullable Object[] known, IntPredicate wanted) {
    return read(known, wanted, true);
  }

  /** As {@link #read}, but with no query whose only purpose is to see that the row still exists. */
  @Nullable Object @Nullable [] readWantedOnly(@Nullable Object[] known, IntPredicate wanted) {
    return read(known, wanted, false);
  }

  private @Nullable Object @Nullable [] read(
      @Nullable Object[] known, IntPredicate wanted, boolean checkExistence) {
    Map<Boolean, List<Integer>> bySource =
        IntStream.range(0, known.length)
            .filter(i -> !HibernateValues.isCollection(managed.types[i]) && !isSynthetic(i))
            .filter(i -> !HibernateValues.isUnfetched(known[i]) && wanted.test(i))
            .boxed()
            .collect(Collectors.partitioningBy(this::isInSnapshot));
    @Nullable Object[] row = known.clone();
    List<Integer> inSnapshot = Objects.requireNonNull(bySource.get(true));
    boolean takesSnapshot = canTakeSnapshot && (checkExistence || !inSnapshot.isEmpty());
    if (takesSnapshot && !readSnapshot(row, inSnapshot)) {
      return null;
    }
    boolean found = readByQuery(row, Objects.requireNonNull(bySource.get(false)));
    // The snapshot is the better proof, because a restriction may hide the row from a query.
    return found || canTakeSnapshot ? row : null;
  }

  /**
   * Hibernate also lists as properties its back references, the identifier of an IdClass, and the
   * columns that another entity refers to.
   */
  private boolean isSynthetic(int property) {
    String name = names[property];
    return name.equals("_identifierMapper")
        || (name.startsWith("_")
            && (name.endsWith("Backref")
                || HibernateValues.isPropertyGroup(managed.types[property])));
  }

  /**
   * Hibernate's own query for a row leaves out the read-only properties before version 6, and the
   * embedded values from then on.
   */
  private boolean isInSnapshot(int property) {
    Object type = managed.types[property];
    return canTakeSnapshot
        && isInOwnColumns(type)
        && (isBeforeVersion6 ? updatable[property] : !HibernateValues.isEmbedded(type));
  }

  /**
   * False for what needs another table, and for an embedded value that has such a part. Also false
   * for a property group, which Hibernate would read straight into the entity.
   */
  private boolean isInOwnColumns(Object type) {
    if (HibernateValues.isEmbedded(type)) {
      return !HibernateValues.isPropertyGroup(type)
          && Stream.of(HibernateValues.partsOf(type)).allMatch(this::isInOwnColumns);
    }
    return HibernateValues.isEntity(type)
        ? isPlainForeignKey(type)
        : !HibernateValues.isCollection(type);
  }

  private boolean readSnapshot(@Nullable Object[] row, List<Integer> properties) {
    Object id = DynamicCalls.get(managed.entry, "getId");
    Object[] snapshot = (Object[]) DynamicCalls.call(persister, "getDatabaseSnapshot", id, session);
    if (snapshot == null) {
      return false;
    }
    for (int i : properties) {
      Object type = managed.types[i];
      if (HibernateValues.isEntity(type)) {
        row[i] = entityWithId(type, snapshot[i], row[i]);
      } else if (isBeforeVersion6) {
        row[i] = DynamicCalls.call(type, "resolve", snapshot[i], session, managed.entity);
      } else {
        row[i] = snapshot[i];
      }
    }
    return true;
  }

  /** Returns false if a query ran and found no row. */
  private boolean readByQuery(@Nullable Object[] row, List<Integer> properties) {
    HibernateQuery query = new HibernateQuery(managed);
    query.ignoreFilters();
    for (int i : properties) {
      select(query, "e." + names[i], managed.types[i], row, i);
    }
    if (properties.stream().anyMatch(i -> HibernateValues.isPropertyGroup(managed.types[i]))) {
      // Hibernate would otherwise not join the table of a superclass that declares the group.
      query.select("e", entity -> {});
    }
    AtomicBoolean found = new AtomicBoolean(properties.isEmpty());
    query.run(() -> found.set(true));
    return found.get();
  }

  /** Has the query replace {@code values[index]}. */
  private void select(
      HibernateQuery query, String path, Object type, @Nullable Object[] values, int index) {
    Object known = values[index];
    if (HibernateValues.isEntity(type)) {
      selectTarget(query, path, type, known, target -> values[index] = target);
    } else if (isInOwnColumns(type)) {
      query.select(path, value -> values[index] = value);
    } else if (HibernateValues.isEmbedded(type)) {
      // Hibernate cannot select such a value whole.
      Object[] partTypes = HibernateValues.partsOf(type);
      String[] partNames = (String[]) DynamicCalls.get(type, "getPropertyNames");
      @Nullable Object[] parts = new Object[partTypes.length];
      // From version 6 on, a query cannot name a property group.
      String owner =
          !isBeforeVersion6 && HibernateValues.isPropertyGroup(type)
              ? path.substring(0, path.lastIndexOf('.'))
              : path;
      for (int i = 0; i < parts.length; i++) {
        parts[i] = comparison.part(type, known, i);
        select(query, owner + "." + partNames[i], partTypes[i], parts, i);
      }
      values[index] = parts;
    }
  }

  /** Selects only the identifier where it can, so that a target that is the same is not loaded. */
  private void selectTarget(
      HibernateQuery query,
      String path,
      Object type,
      @Nullable Object known,
      Consumer<@Nullable Object> receiver) {
    if (isBeforeVersion6 && hasCompositeId(type)) {
      // These versions return null for a joined entity if the query also selects plain values.
      HibernateQuery alone = new HibernateQuery(managed);
      alone.select(alone.join("left join", path), receiver);
      alone.run();
      return;
    }
    String target =
        isBeforeVersion6 && isPlainForeignKey(type) ? path : query.join("left join", path);
    Object idName = DynamicCalls.call(targetPersister(type), "getIdentifierPropertyName");
    query.select(
        isBeforeVersion6 ? target + "." + (idName == null ? "id" : idName) : "id(" + target + ")",
        id -> receiver.accept(entityWithId(type, id, known)));
  }

  /** Whether one column of the row holds the target's identifier, so that no join is needed. */
  private boolean isPlainForeignKey(Object type) {
    return !DynamicCalls.is(type, "isOneToOne")
        && DynamicCalls.is(type, "isReferenceToPrimaryKey")
        && Objects.equals(DynamicCalls.callProtected(type, "isNullable"), false)
        && !hasCompositeId(type);
  }

  private boolean hasCompositeId(Object type) {
    return HibernateValues.isEmbedded(DynamicCalls.get(targetPersister(type), "getIdentifierType"));
  }

  private Object targetPersister(Object type) {
    return DynamicCalls.get(type, "getAssociatedJoinable", DynamicCalls.get(session, "getFactory"));
  }

  private @Nullable Object entityWithId(Object type, @Nullable Object id, @Nullable Object known) {
    if (id == null) {
      return null;
    }
    if (known != null && Objects.deepEquals(id, comparison.identifierOf(known))) {
      return known;
    }
    Object entityName = DynamicCalls.get(type, "getAssociatedEntityName");
    return DynamicCalls.call(session, "internalLoad", entityName, id, true, false);
  }
}
