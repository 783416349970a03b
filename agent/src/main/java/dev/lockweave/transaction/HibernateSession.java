package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Hibernate session, from version 4 on, whether it is used through JPA or directly. */
final class HibernateSession extends OrmSession {
  private boolean usedUnderLock;

  private HibernateSession(Object session) {
    super(session);
  }

  static HibernateSession used(Object session, ThreadState thread) {
    HibernateSession known = (HibernateSession) of(session, thread, HibernateSession::new);
    if (thread.body != null && !known.usedUnderLock) {
      known.usedUnderLock = true;
      OrmTransaction.followIfActive(session, thread);
    }
    return known;
  }

  /** For {@code persist} and the like, which load nothing. */
  static @Nullable InterceptedCall write(Object session) {
    used(session, ThreadState.current());
    return null;
  }

  static @Nullable InterceptedCall postLoad(Object event) {
    ThreadState thread = ThreadState.current();
    HibernateSession session = used(DynamicCalls.get(event, "getSession"), thread);
    if (session.earliestBody() != null) {
      session.loaded(DynamicCalls.get(event, "getEntity"), thread);
    }
    return null;
  }

  /** Every lookup by identifier ends here. */
  static @Nullable InterceptedCall load(Object event) {
    ThreadState thread = ThreadState.current();
    if (thread.body == null) {
      return null;
    }
    used(DynamicCalls.get(event, "getSession"), thread);
    LockedBody reader = thread.bodyUnlessRefreshing();
    // An association is fetched in the middle of building another entity.
    if (reader == null || DynamicCalls.is(event, "isAssociationFetch")) {
      return null;
    }
    return (result, thrown) -> {
      if (thrown == null) {
        refreshResult(DynamicCalls.call(event, "getResult"), reader);
      }
      return result;
    };
  }

  /** Throws if the entity is about to overwrite what another holder of the lock has written. */
  static @Nullable InterceptedCall update(Object action) {
    ThreadState thread = ThreadState.current();
    Object session = DynamicCalls.get(action, "getSession");
    Object entity = DynamicCalls.get(action, "getInstance");
    LockedBody holder = used(session, thread).bodyToCheckFor(entity);
    HibernateEntity managed = holder == null ? null : HibernateEntity.find(session, entity);
    if (holder == null || managed == null) {
      return null;
    }
    if (managed.isVersioned()) {
      // Hibernate notices by itself, and the application may retry on that exception.
      return (result, thrown) -> {
        if (thrown != null && thrown.getClass().getName().startsWith("org.hibernate.Stale")) {
          thrown.addSuppressed(holder.staleReadError(rowChanged(entity)));
        }
        return result;
      };
    }
    thread.refreshing(
        holder,
        () -> {
          if (managed.hasRowChanged()) {
            throw holder.refuseCommit(rowChanged(entity));
          }
        });
    return null;
  }

  static Object persistenceContext(Object session) {
    // The internal getter, from version 5.4 on, also works while a closed session is committing.
    String internal = "getPersistenceContextInternal";
    return DynamicCalls.get(
        session, DynamicCalls.has(session, internal) ? internal : "getPersistenceContext");
  }

  @Override
  boolean isOpen(Object session) {
    return !DynamicCalls.is(session, "isClosed");
  }

  @Override
  @Nullable Object managedEntity(Object session, Object value) {
    Object entity = value;
    if (value.getClass().getName().startsWith("java.")) {
      return null;
    }
    if (isProxy(value)) {
      Object initializer = DynamicCalls.get(value, "getHibernateLazyInitializer");
      if (DynamicCalls.is(initializer, "isUninitialized")) {
        return null;
      }
      entity = DynamicCalls.get(initializer, "getImplementation");
    }
    return HibernateEntity.find(session, entity) == null ? null : entity;
  }

  /** By its interfaces, since reflecting on an application's methods can fail on absent classes. */
  private static boolean isProxy(Object value) {
    for (Class<?> implemented : value.getClass().getInterfaces()) {
      if (implemented.getName().equals("org.hibernate.proxy.HibernateProxy")) {
        return true;
      }
    }
    return false;
  }

  @Override
  boolean refresh(Object session, Object entity) {
    HibernateEntity managed = HibernateEntity.find(session, entity);
    return managed != null && managed.refresh();
  }

  @Override
  List<Object> referencedEntities(Object session, Object entity) {
    HibernateEntity managed = HibernateEntity.find(session, entity);
    return managed == null ? new ArrayList<>() : managed.referencedEntities();
  }
}
