package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.transaction.JdbcExecution.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The library methods through which transactions and sessions are followed. They are dispatched by
 * a switch and not by lambdas, so that the agent's start loads no class for an absent library.
 */
public final class LibraryHooks {
  private static final String STATEMENT = "java.sql.Statement";
  private static final String PREPARED = "java.sql.PreparedStatement";
  private static final String CONNECTION = "java.sql.Connection";
  private static final String XA_RESOURCE = "javax.transaction.xa.XAResource";
  private static final String SPRING = "org.springframework.transaction.support.";
  private static final String HIBERNATE = "org.hibernate.";
  private static final String ECLIPSE_LINK = "org.eclipse.persistence.";

  /**
   * Only MySQL's and MariaDB's queries are ever repeated, so no other driver's setters are woven.
   */
  private static final String MYSQL_STATEMENTS =
      "com.mysql.jdbc.PreparedStatement com.mysql.cj.jdbc.ClientPreparedStatement"
          + " org.mariadb.jdbc.BasePrepareStatement org.mariadb.jdbc.BasePreparedStatement";

  private static final String ORM_TRANSACTIONS =
      "javax.persistence.EntityTransaction jakarta.persistence.EntityTransaction"
          + " org.hibernate.Transaction";
  private static final String ORM_SESSIONS =
      "javax.persistence.EntityManager jakarta.persistence.EntityManager org.hibernate.Session"
          + " org.hibernate.StatelessSession";
  private static final String HIBERNATE_COLLECTIONS =
      "org.hibernate.collection.internal.AbstractPersistentCollection"
          + " org.hibernate.collection.spi.AbstractPersistentCollection";

  private enum Event {
    EXECUTE,
    ADD_BATCH,
    EXECUTE_BATCH,
    CLEAR_BATCH,
    PREPARE,
    SET_PARAMETER,
    SET_NULL,
    COMMIT,
    SET_AUTO_COMMIT,
    ROLLBACK_OR_CLOSE,
    RETURN_TO_TOMCAT_POOL,
    XA_START,
    XA_COMPLETE,
    SPRING_BEGIN_OR_COMMIT,
    SPRING_SUSPEND,
    SPRING_RESUME,
    SPRING_BEFORE_COMMIT,
    SPRING_AFTER_COMPLETION,
    ORM_BEGIN,
    ORM_COMMIT,
    ORM_ROLLBACK,
    ORM_CLOSE,
    ASK_FOR_SHARED_CACHE,
    HIBERNATE_WRITE,
    HIBERNATE_LOAD,
    HIBERNATE_POST_LOAD,
    HIBERNATE_QUERY,
    HIBERNATE_UPDATE,
    HIBERNATE_COLLECTION_FILLED,
    HIBERNATE_COLLECTION_USED,
    ECLIPSE_LINK_QUERY,
    ECLIPSE_LINK_UPDATE,
    MYBATIS_QUERY
  }

  private final List<MethodHook> hooks = new ArrayList<>();

  private LibraryHooks() {}

  public static List<MethodHook> all() {
    LibraryHooks table = new LibraryHooks();
    table.addJdbc();
    table.addSpring();
    table.addOrms();
    return table.hooks;
  }

  private void addJdbc() {
    add(Event.EXECUTE, STATEMENT, "execute executeQuery executeUpdate executeLargeUpdate");
    add(Event.EXECUTE, PREPARED, "execute() executeQuery() executeUpdate() executeLargeUpdate()");
    add(Event.ADD_BATCH, STATEMENT, "addBatch");
    add(Event.ADD_BATCH, PREPARED, "addBatch()");
    add(Event.EXECUTE_BATCH, STATEMENT, "executeBatch executeLargeBatch");
    add(Event.CLEAR_BATCH, STATEMENT, "clearBatch");
    add(Event.PREPARE, CONNECTION, "prepareStatement prepareCall");
    add(
        Event.SET_PARAMETER,
        MYSQL_STATEMENTS,
        "setString setNString setBoolean setByte setShort setInt setLong setFloat setDouble"
            + " setBigDecimal setBytes setDate setTime setTimestamp setObject");
    add(Event.SET_NULL, MYSQL_STATEMENTS, "setNull");
    add(Event.COMMIT, CONNECTION, "commit()");
    add(Event.SET_AUTO_COMMIT, CONNECTION, "setAutoCommit");
    add(Event.ROLLBACK_OR_CLOSE, CONNECTION, "rollback() close() abort");
    add(
        Event.RETURN_TO_TOMCAT_POOL,
        "org.apache.tomcat.jdbc.pool.ConnectionPool",
        "returnConnection");
    add(Event.XA_START, XA_RESOURCE, "start");
    add(Event.XA_COMPLETE, XA_RESOURCE, "prepare commit rollback");
  }

  private void addSpring() {
    add(Event.SPRING_SUSPEND, SPRING + "AbstractPlatformTransactionManager", "suspend");
    add(Event.SPRING_RESUME, SPRING + "AbstractPlatformTransactionManager", "resume");
    add(
        Event.SPRING_BEGIN_OR_COMMIT,
        SPRING + "AbstractPlatformTransactionManager",
        "doBegin doCommit");
    add(
        Event.SPRING_BEFORE_COMMIT,
        SPRING + "TransactionSynchronizationUtils",
        "triggerBeforeCommit");
    add(
        Event.SPRING_AFTER_COMPLETION,
        SPRING + "TransactionSynchronizationUtils",
        "invokeAfterCompletion");
  }

  private void addOrms() {
    add(Event.ORM_BEGIN, ORM_TRANSACTIONS, "begin()");
    add(Event.ORM_COMMIT, ORM_TRANSACTIONS, "commit()");
    add(Event.ORM_ROLLBACK, ORM_TRANSACTIONS, "rollback()");
    add(Event.ORM_CLOSE, ORM_SESSIONS, "close()");

    add(
        Event.HIBERNATE_WRITE,
        HIBERNATE + "internal.SessionImpl",
        "persist save saveOrUpdate update delete remove");
    add(Event.HIBERNATE_LOAD, HIBERNATE + "event.internal.DefaultLoadEventListener", "onLoad");
    add(
        Event.HIBERNATE_POST_LOAD,
        HIBERNATE + "event.internal.DefaultPostLoadEventListener",
        "onPostLoad");
    add(
        Event.HIBERNATE_QUERY,
        "org.hibernate.Query org.hibernate.Criteria org.hibernate.query.SelectionQuery",
        "list()");
    add(Event.HIBERNATE_QUERY, HIBERNATE + "ScrollableResults", "get");
    add(Event.HIBERNATE_QUERY, HIBERNATE + "MultiIdentifierLoadAccess", "multiLoad");
    add(Event.HIBERNATE_UPDATE, HIBERNATE + "action.internal.EntityUpdateAction", "execute()");
    add(Event.HIBERNATE_COLLECTION_FILLED, HIBERNATE_COLLECTIONS, "setInitialized");
    add(
        Event.HIBERNATE_COLLECTION_USED,
        HIBERNATE_COLLECTIONS,
        "initialize(boolean) readSize readIndexExistence readElementExistence readElementByIndex");
    add(Event.ASK_FOR_SHARED_CACHE, HIBERNATE + "CacheMode", "isGetEnabled");

    add(
        Event.ECLIPSE_LINK_QUERY,
        ECLIPSE_LINK + "internal.sessions.UnitOfWorkImpl",
        "internalExecuteQuery");
    add(
        Event.ECLIPSE_LINK_UPDATE,
        ECLIPSE_LINK + "queries.UpdateObjectQuery",
        "executeCommitWithChangeSet");

    add(Event.MYBATIS_QUERY, "org.apache.ibatis.executor.BaseExecutor", "query");
    add(Event.ASK_FOR_SHARED_CACHE, "org.apache.ibatis.mapping.MappedStatement", "isUseCache");
  }

  /** Both lists are separated by spaces. */
  @SuppressWarnings("StringSplitter")
  private void add(Event event, String classes, String methods) {
    for (String type : classes.split(" ")) {
      for (String method : methods.split(" ")) {
        hooks.add(new EventHook(type + '#' + method, event));
      }
    }
  }

  private static final class EventHook implements MethodHook {
    private final String method;
    private final Event event;

    EventHook(String method, Event event) {
      this.method = method;
      this.event = event;
    }

    @Override
    public String method() {
      return method;
    }

    @Override
    public boolean takesLocks() {
      return false;
    }

    @Override
    public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args)
        throws Throwable {
      if (event == Event.EXECUTE) {
        return JdbcExecution.enter(Operation.EXECUTE, Objects.requireNonNull(self), args);
      }
      return self == null ? enterStatic(args) : enterJdbcOrFramework(self, args);
    }

    private @Nullable InterceptedCall enterStatic(@Nullable Object[] args) {
      switch (event) {
        case SPRING_BEFORE_COMMIT:
          return SpringTransaction.aroundBeforeCommit(args[0]);
        case SPRING_AFTER_COMPLETION:
          return SpringTransaction.aroundAfterCompletion();
        default:
          throw new IllegalStateException("No case handles " + event);
      }
    }

    private @Nullable InterceptedCall enterJdbcOrFramework(Object self, @Nullable Object[] args)
        throws Throwable {
      switch (event) {
        case ADD_BATCH:
          return JdbcExecution.enter(Operation.ADD_BATCH, self, args);
        case EXECUTE_BATCH:
          return JdbcExecution.enter(Operation.EXECUTE_BATCH, self, args);
        case CLEAR_BATCH:
          return JdbcExecution.enter(Operation.CLEAR_BATCH, self, args);
        case PREPARE:
          return JdbcCalls.prepare(self, args);
        case SET_PARAMETER:
          return SnapshotCheck.parameterSet(self, args);
        case SET_NULL:
          return SnapshotCheck.nullSet(self, args);
        case COMMIT:
          return JdbcCalls.commit(self);
        case SET_AUTO_COMMIT:
          return JdbcCalls.setAutoCommit(self, args[0]);
        case ROLLBACK_OR_CLOSE:
          return JdbcCalls.rollBackOrClose(self);
        case RETURN_TO_TOMCAT_POOL:
          return JdbcCalls.returnToTomcatPool(args[0]);
        case XA_START:
          return XaBranches.started();
        case XA_COMPLETE:
          return XaBranches.completing();
        default:
          return enterFramework(self, args);
      }
    }

    private @Nullable InterceptedCall enterFramework(Object self, @Nullable Object[] args)
        throws Throwable {
      switch (event) {
        case SPRING_BEGIN_OR_COMMIT:
          return ThreadState.current().enterFramework();
        case SPRING_SUSPEND:
          return SpringTransaction.aroundSuspend(args[0]);
        case SPRING_RESUME:
          return SpringTransaction.beforeResume(args[1]);
        case ORM_BEGIN:
          return OrmTransaction.begin(self);
        case ORM_COMMIT:
          return OrmTransaction.commit(self);
        case ORM_ROLLBACK:
          return OrmTransaction.rollback(self);
        case ORM_CLOSE:
          return OrmTransaction.closeSession(self);
        case ASK_FOR_SHARED_CACHE:
          // A cache that outlives sessions knows nothing of what other nodes have written.
          return ThreadState.current().bodyNeedingFreshData() == null
              ? null
              : (result, thrown) -> false;
        case HIBERNATE_WRITE:
          return HibernateSession.write(self);
        case HIBERNATE_LOAD:
          return HibernateSession.load(Objects.requireNonNull(args[0]));
        case HIBERNATE_POST_LOAD:
          return HibernateSession.postLoad(Objects.requireNonNull(args[0]));
        case HIBERNATE_QUERY:
          return OrmSession.refreshResult();
        case HIBERNATE_UPDATE:
          return HibernateSession.update(self);
        case HIBERNATE_COLLECTION_FILLED:
          return HibernateCollection.filled(self);
        case HIBERNATE_COLLECTION_USED:
          return HibernateCollection.used(self);
        case ECLIPSE_LINK_QUERY:
          return EclipseLinkSession.query(self, Objects.requireNonNull(args[0]));
        case ECLIPSE_LINK_UPDATE:
          return EclipseLinkSession.update(self);
        case MYBATIS_QUERY:
          return MyBatisSession.query(self);
        default:
          throw new IllegalStateException("No case handles " + event);
      }
    }
  }
}
