package dev.lockweave.transaction;

/**
 * EclipseLink adds a class's additional criteria, such as a soft delete's, to every query. So a row
 * that cannot be found may have been hidden all along.
 */
final class EclipseLinkCriteria {
  /** {@code InMemoryQueryIndirectionPolicy.SHOULD_THROW_INDIRECTION_EXCEPTION}. */
  private static final int DO_NOT_LOAD = 0;

  private EclipseLinkCriteria() {}

  static boolean exist(Object descriptor) {
    return DynamicCalls.is(queryManager(descriptor), "hasAdditionalCriteria");
  }

  /** Whether a row with the entity's values would be hidden, or only the database could tell. */
  static boolean mayHide(Object session, Object entity) {
    Object descriptor = DynamicCalls.get(session, "getClassDescriptor", entity);
    if (!exist(descriptor)) {
      return false;
    }
    Object criteria =
        DynamicCalls.get(
            DynamicCalls.get(queryManager(descriptor), "getAdditionalJoinExpression"), "clone");
    Object builder = DynamicCalls.get(criteria, "getBuilder");
    DynamicCalls.call(builder, "setSession", session);
    DynamicCalls.call(builder, "setQueryClass", entity.getClass());
    Object noArguments =
        DynamicCalls.create(EclipseLinkEntity.PACKAGE + "sessions.DatabaseRecord", session);
    try {
      return !DynamicCalls.is(criteria, "doesConform", entity, session, noArguments, DO_NOT_LOAD);
    } catch (RuntimeException needsTheDatabase) {
      return true;
    }
  }

  private static Object queryManager(Object descriptor) {
    return DynamicCalls.get(descriptor, "getQueryManager");
  }
}
