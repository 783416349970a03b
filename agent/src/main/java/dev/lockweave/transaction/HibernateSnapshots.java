package dev.lockweave.transaction;

import java.util.Objects;
import java.util.stream.Stream;

/** Knows the mappings for which Hibernate's own query for an entity's row fails. */
final class HibernateSnapshots {
  private HibernateSnapshots() {}

  static boolean workFor(HibernateEntity managed) {
    return managed.isBeforeVersion6()
        ? !joinsSecondaryTable(managed.persister)
        : !includeAnyOrAggregate(managed.types);
  }

  private static boolean joinsSecondaryTable(Object persister) {
    if (!persister.getClass().getName().endsWith(".JoinedSubclassEntityPersister")) {
      return false;
    }
    SavedFields fields = new SavedFields(persister);
    return !Objects.equals(fields.get("coreTableSpan"::equals), fields.get("tableSpan"::equals));
  }

  private static boolean includeAnyOrAggregate(Object[] types) {
    return Stream.of(types)
        .filter(HibernateValues::isEmbedded)
        .anyMatch(
            type ->
                HibernateValues.isAny(type)
                    || isAggregate(type)
                    || includeAnyOrAggregate(HibernateValues.partsOf(type)));
  }

  /** Whether an embedded value is stored in one column, as JSON, XML or a struct. */
  private static boolean isAggregate(Object embeddedType) {
    return Boolean.TRUE.equals(new SavedFields(embeddedType).get("isAggregate"::equals));
  }
}
