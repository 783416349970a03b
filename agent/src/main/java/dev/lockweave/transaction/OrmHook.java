package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The hooked methods of JPA, Hibernate, EclipseLink and MyBatis. */
enum OrmHook implements MethodHook.EntryHandler {
  GET_TRANSACTION,
  BEGIN,
  COMMIT,
  ROLLBACK,
  CLOSE,
  ASK_FOR_SHARED_CACHE,
  HIBERNATE_WRITE,
  HIBERNATE_REMOVE,
  HIBERNATE_LOAD,
  HIBERNATE_POST_LOAD,
  HIBERNATE_QUERY,
  HIBERNATE_UPDATE,
  HIBERNATE_COLLECTION_FILLED,
  HIBERNATE_COLLECTION_USED,
  HIBERNATE_COLLECTION_UPDATE,
  HIBERNATE_COLLECTION_REMOVE,
  ECLIPSE_LINK_QUERY,
  ECLIPSE_LINK_UPDATE,
  ECLIPSE_LINK_REMOVE,
  ECLIPSE_LINK_RESULTS_CACHE,
  MYBATIS_QUERY;

  private static final String HIBERNATE = "org.hibernate.";
  private static final String ECLIPSE_LINK = "org.eclipse.persistence.";
  private static final String TRANSACTIONS =
      "javax.persistence.EntityTransaction jakarta.persistence.EntityTransaction"
          + " org.hibernate.Transaction";
  private static final String ENTITY_MANAGERS =
      "javax.persistence.EntityManager jakarta.persistence.EntityManager";
  private static final String SESSIONS =
      ENTITY_MANAGERS + " org.hibernate.Session org.hibernate.StatelessSession";
  private static final String HIBERNATE_COLLECTIONS =
      "org.hibernate.collection.internal.AbstractPersistentCollection"
          + " org.hibernate.collection.spi.AbstractPersistentCollection";

  static void addTo(LibraryHooks hooks) {
    hooks.add(GET_TRANSACTION, ENTITY_MANAGERS, "getTransaction()");
    hooks.add(
        GET_TRANSACTION,
        HIBERNATE + "SharedSessionContract",
        "getTransaction() beginTransaction()");
    hooks.add(BEGIN, TRANSACTIONS, "begin()");
    hooks.add(COMMIT, TRANSACTIONS, "commit()");
    hooks.add(ROLLBACK, TRANSACTIONS, "rollback()");
    hooks.add(CLOSE, SESSIONS, "close()");

    hooks.add(
        HIBERNATE_WRITE, HIBERNATE + "internal.SessionImpl", "persist save saveOrUpdate update");
    hooks.add(HIBERNATE_REMOVE, HIBERNATE + "internal.SessionImpl", "delete remove");
    hooks.add(HIBERNATE_LOAD, HIBERNATE + "event.internal.DefaultLoadEventListener", "onLoad");
    hooks.add(HIBERNATE_POST_LOAD, HIBERNATE + "event.spi.PostLoadEventListener", "onPostLoad");
    hooks.add(
        HIBERNATE_QUERY,
        "org.hibernate.Query org.hibernate.Criteria org.hibernate.query.SelectionQuery",
        "list()");
    hooks.add(HIBERNATE_QUERY, HIBERNATE + "ScrollableResults", "get");
    hooks.add(HIBERNATE_QUERY, HIBERNATE + "MultiIdentifierLoadAccess", "multiLoad");
    hooks.add(HIBERNATE_UPDATE, HIBERNATE + "action.internal.EntityUpdateAction", "execute()");
    hooks.add(HIBERNATE_COLLECTION_FILLED, HIBERNATE_COLLECTIONS, "setInitialized");
    hooks.add(
        HIBERNATE_COLLECTION_USED,
        HIBERNATE_COLLECTIONS,
        "initialize(boolean) readSize readIndexExistence readElementExistence readElementByIndex");
    hooks.add(
        HIBERNATE_COLLECTION_UPDATE,
        HIBERNATE + "action.internal.CollectionUpdateAction",
        "execute()");
    hooks.add(
        HIBERNATE_COLLECTION_REMOVE,
        HIBERNATE + "action.internal.CollectionRemoveAction",
        "execute()");
    hooks.add(ASK_FOR_SHARED_CACHE, HIBERNATE + "CacheMode", "isGetEnabled");

    hooks.add(
        ECLIPSE_LINK_QUERY,
        ECLIPSE_LINK + "internal.sessions.AbstractSession",
        "internalExecuteQuery");
    hooks.add(
        ECLIPSE_LINK_UPDATE,
        ECLIPSE_LINK + "queries.UpdateObjectQuery",
        "executeCommitWithChangeSet");
    hooks.add(
        ECLIPSE_LINK_REMOVE, ECLIPSE_LINK + "internal.sessions.UnitOfWorkImpl", "performRemove");
    hooks.add(
        ECLIPSE_LINK_RESULTS_CACHE,
        ECLIPSE_LINK + "queries.ReadQuery",
        "getQueryResults setQueryResults");

    hooks.add(MYBATIS_QUERY, "org.apache.ibatis.executor.BaseExecutor", "query");
    hooks.add(ASK_FOR_SHARED_CACHE, "org.apache.ibatis.mapping.MappedStatement", "isUseCache");
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
      throws ReflectiveOperationException {
    Object receiver = Objects.requireNonNull(self);
    switch (this) {
      case GET_TRANSACTION:
        return OrmTransaction.handedOutBy(receiver);
      case BEGIN:
        return OrmTransaction.begin(receiver);
      case COMMIT:
        return OrmTransaction.commit(receiver);
      case ROLLBACK:
        return OrmTransaction.rollback(receiver);
      case CLOSE:
        return OrmTransaction.closeSession(receiver);
      case ASK_FOR_SHARED_CACHE:
        // A cache that outlives sessions knows nothing of what other nodes have written.
        return ThreadState.current().bodyNeedingFreshData() == null
            ? null
            : (result, thrown) -> false;
      case HIBERNATE_WRITE:
        return HibernateSession.write(receiver);
      case HIBERNATE_REMOVE:
        return HibernateSession.remove(receiver, args);
      case HIBERNATE_LOAD:
        return HibernateSession.load(Objects.requireNonNull(args[0]));
      case HIBERNATE_POST_LOAD:
        return HibernateSession.postLoad(receiver, Objects.requireNonNull(args[0]));
      case HIBERNATE_QUERY:
        return OrmSession.refreshResult();
      case HIBERNATE_UPDATE:
        return HibernateSession.update(receiver);
      case HIBERNATE_COLLECTION_FILLED:
        return HibernateCollection.filled(receiver);
      case HIBERNATE_COLLECTION_USED:
        return HibernateCollection.used(receiver);
      case HIBERNATE_COLLECTION_UPDATE:
        return HibernateCollection.written(receiver, false);
      case HIBERNATE_COLLECTION_REMOVE:
        return HibernateCollection.written(receiver, true);
      case ECLIPSE_LINK_QUERY:
        return EclipseLinkSession.query(receiver, Objects.requireNonNull(args[0]));
      case ECLIPSE_LINK_UPDATE:
        return EclipseLinkSession.update(receiver);
      case ECLIPSE_LINK_REMOVE:
        return EclipseLinkSession.remove(receiver, args);
      case ECLIPSE_LINK_RESULTS_CACHE:
        // Nothing is stored either, because what the body reads may be uncommitted.
        return ThreadState.current().bodyNeedingFreshData() == null
            ? null
            : InterceptedCall.skipping(null);
      case MYBATIS_QUERY:
        return MyBatisSession.query(receiver);
    }
    throw new AssertionError(this);
  }
}
