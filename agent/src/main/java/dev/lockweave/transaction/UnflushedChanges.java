package dev.lockweave.transaction;

import java.util.Map;

/**
 * Tells whether an ORM's session holds changes that it has not written yet. The ORMs' own methods
 * for this would run the application's callbacks and cascades an extra time.
 */
final class UnflushedChanges {
  /** A larger session is taken to have changes, so that no call's cost grows with the session. */
  private static final int MAX_ENTITIES = 1000;

  private UnflushedChanges() {}

  /** True if it cannot tell, as with a JPA provider that is neither Hibernate nor EclipseLink. */
  static boolean mayExistIn(Object sessionOrEntityManager) {
    Object session = sessionOrEntityManager;
    try {
      if (DynamicCalls.has(session, "getUnitOfWork")) {
        return inEclipseLink(DynamicCalls.get(session, "getUnitOfWork"));
      }
      if (DynamicCalls.has(session, "getDelegate")) {
        session = DynamicCalls.get(session, "getDelegate");
      }
      boolean isStateless =
          session.getClass().getName().equals("org.hibernate.internal.StatelessSessionImpl");
      return !isStateless && (!DynamicCalls.has(session, "getActionQueue") || inHibernate(session));
    } catch (RuntimeException | LinkageError cannotTell) {
      return true;
    }
  }

  private static boolean inHibernate(Object session) {
    Object context = HibernateSession.persistenceContext(session);
    if ((Integer) DynamicCalls.get(context, "getNumberOfManagedEntities") > MAX_ENTITIES
        || DynamicCalls.is(DynamicCalls.get(session, "getActionQueue"), "hasAnyQueuedActions")) {
      return true;
    }
    for (Object entry : (Object[]) DynamicCalls.get(context, "reentrantSafeEntityEntries")) {
      HibernateEntity entity = HibernateEntity.find(session, ((Map.Entry<?, ?>) entry).getKey());
      if (entity != null && entity.mayNeedFlush()) {
        return true;
      }
    }
    Map<?, ?> collections = (Map<?, ?>) DynamicCalls.call(context, "getCollectionEntries");
    if (collections != null) {
      for (Map.Entry<?, ?> collection : collections.entrySet()) {
        if (HibernateCollection.isChanged(collection.getKey(), collection.getValue())) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean inEclipseLink(Object unitOfWork) {
    Map<?, ?> entities = (Map<?, ?>) DynamicCalls.get(unitOfWork, "getCloneMapping");
    if (entities.size() > MAX_ENTITIES
        || DynamicCalls.is(unitOfWork, "hasNewObjects")
        || DynamicCalls.is(unitOfWork, "hasDeletedObjects")) {
      return true;
    }
    for (Object entity : entities.keySet().toArray()) {
      if (new EclipseLinkEntity(unitOfWork, entity).isChanged()) {
        return true;
      }
    }
    return false;
  }
}
