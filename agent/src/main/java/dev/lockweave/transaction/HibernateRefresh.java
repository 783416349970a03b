package dev.lockweave.transaction;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a Hibernate entity current, property by property. {@code Session.refresh} would cascade and
 * replace collections, and so discard the caller's changes.
 */
final class HibernateRefresh {
  private final HibernateEntity managed;
  private final HibernateRow row;
  private final HibernateValues comparison;
  private final List<Object> postLoadListeners;
  private final @Nullable Object[] values;
  private final @Nullable Object @Nullable [] loaded;

  /** One of Hibernate's listeners calls the entity's {@code @PostLoad} methods. */
  HibernateRefresh(HibernateEntity managed, List<Object> postLoadListeners) {
    this.managed = managed;
    this.row = new HibernateRow(managed);
    this.comparison = new HibernateValues(managed.session);
    this.postLoadListeners = postLoadListeners;
    this.values = managed.values();
    this.loaded = managed.loadedState();
  }

  RefreshOutcome run(LockedBody reader) {
    if (managed.isWrittenByThisTransaction()) {
      return RefreshOutcome.CURRENT;
    }
    if (loaded == null && !managed.isReadOnly()) {
      return RefreshOutcome.STALE;
    }
    if (!isDirty()) {
      return refreshAll();
    }
    // The entity itself stays stale, so its entry carries the mark that saves a second query.
    if (!FreshnessMarks.isCurrent(managed.entry, reader)) {
      refreshReadOnlyProperties();
      FreshnessMarks.markCurrent(managed.entry, reader);
    }
    return RefreshOutcome.STALE;
  }

  private RefreshOutcome refreshAll() {
    @Nullable Object[] stored = row.read(known(), i -> row.isUpdatable(i) || !isSetByCaller(i));
    if (stored == null) {
      return RefreshOutcome.ROW_DELETED;
    }
    int[] changed = changedIn(stored);
    if (changed.length == 0) {
      return RefreshOutcome.CURRENT;
    }
    // A new version must not vouch for a value that could not be refreshed with it.
    if (IntStream.of(changed).anyMatch(this::isSetByCaller)
        || (managed.isVersioned() && hasIncomparableValue())) {
      return RefreshOutcome.STALE;
    }
    copyFrom(stored, changed);
    if (loaded != null) {
      recordVersion();
    }
    postLoadListeners.forEach(this::callPostLoadMethods);
    return RefreshOutcome.CURRENT;
  }

  /** No check before an update covers these, and no change of the caller's can rest on them. */
  private void refreshReadOnlyProperties() {
    @Nullable Object[] stored =
        row.readWantedOnly(known(), i -> !row.isUpdatable(i) && !isSetByCaller(i));
    if (stored != null) {
      copyFrom(stored, changedIn(stored));
    }
  }

  private @Nullable Object[] known() {
    return loaded != null ? loaded : values;
  }

  private boolean isDirty() {
    try {
      return loaded != null
          && managed.dirtyProperties(values, loaded).anyMatch(this::isSetByCaller);
    } catch (RuntimeException refersToUnsavedEntity) {
      return true;
    }
  }

  private boolean isSetByCaller(int property) {
    return differsFromKnown(property, values[property]);
  }

  private int[] changedIn(@Nullable Object[] stored) {
    return IntStream.range(0, values.length).filter(i -> differsFromKnown(i, stored[i])).toArray();
  }

  private boolean differsFromKnown(int property, @Nullable Object value) {
    return comparison.differ(
        managed.types[property], known()[property], value, PropertyComparison::isExactlySame);
  }

  private boolean hasIncomparableValue() {
    return IntStream.range(0, values.length)
        .anyMatch(i -> !comparison.isComparable(managed.types[i], values[i]));
  }

  private void copyFrom(@Nullable Object[] stored, int[] properties) {
    for (int i : properties) {
      Object type = managed.types[i];
      // Copying makes an embedded value out of an array of its parts.
      boolean isParts = HibernateValues.isEmbedded(type) && stored[i] instanceof Object[];
      Object value = isParts ? comparison.copy(type, stored[i]) : stored[i];
      if (isParts && HibernateValues.isPropertyGroup(type)) {
        Object[] parts = (Object[]) Objects.requireNonNull(stored[i]);
        comparison.setParts(type, managed.entity, parts, managed.isBeforeVersion6());
      } else {
        DynamicCalls.call(managed.persister, "setPropertyValue", managed.entity, i, value);
      }
      if (loaded != null) {
        loaded[i] = comparison.copy(type, value);
      }
    }
  }

  private void recordVersion() {
    Object version =
        managed.isVersioned()
            ? DynamicCalls.call(managed.persister, "getVersion", managed.entity)
            : null;
    Object lockMode = DynamicCalls.get(managed.entry, "getLockMode");
    DynamicCalls.call(managed.entry, "postUpdate", managed.entity, loaded, version);
    DynamicCalls.call(managed.entry, "setLockMode", lockMode);
  }

  /** What they derived from the old values would otherwise stay, and might be written back. */
  private void callPostLoadMethods(Object listener) {
    Object session = managed.session;
    Object event = DynamicCalls.create("org.hibernate.event.spi.PostLoadEvent", session, session);
    DynamicCalls.call(event, "setEntity", managed.entity);
    DynamicCalls.call(event, "setId", DynamicCalls.get(managed.entry, "getId"));
    DynamicCalls.call(event, "setPersister", managed.persister);
    DynamicCalls.call(listener, "onPostLoad", event);
  }
}
