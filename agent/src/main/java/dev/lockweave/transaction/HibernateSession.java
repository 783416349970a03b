package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A Hibernate session, from version 4 on, whether it is used through JPA or directly. */
final class HibernateSession extends OrmSession {
  private boolean usedUnderLock;

  /** The listeners that Hibernate calls after each load, in their order. */
  private final List<WeakReference<Object>> postLoadListeners = new ArrayList<>(2);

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

  static @Nullable InterceptedCall postLoad(Object listener, Object event) {
    ThreadState thread = ThreadState.current();
    HibernateSession session = used(DynamicCalls.get(event, "getSession"), thread);
    session.rememberPostLoadListener(listener);
    if (session.earliestBody() != null) {
      session.loaded(DynamicCalls.get(event, "getEntity"), thread);
    }
    return null;
  }

  @SuppressWarnings("ReferenceEquality")
  private void rememberPostLoadListener(Object listener) {
    for (WeakReference<Object> known : postLoadListeners) {
      if (known.get() == listener) {
        return;
      }
    }
    postLoadListeners.add(new WeakReference<>(listener));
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
      if (thrown == null && !refreshLookup(DynamicCalls.call(event, "getResult"), reader)) {
        DynamicCalls.call(event, "setResult", new @Nullable Object[] {null});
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
    refuseIfRowHasChanged(managed, holder, thread);
    return null;
  }

  /**
   * Throws if the entity's removal rests on what its row held before the lock. That is checked now,
   * because the deletions of a flush may change each other's rows.
   */
  static @Nullable InterceptedCall remove(Object session, @Nullable Object[] args) {
    ThreadState thread = ThreadState.current();
    HibernateSession known = used(session, thread);
    // A cascade calls an overload with more arguments.
    Object value = args.length <= 2 && known.earliestBody() != null ? args[args.length - 1] : null;
    HibernateEntity managed =
        value == null ? null : HibernateEntity.findBehindProxy(session, value);
    LockedBody holder = managed == null ? null : known.bodyToCheckFor(managed.entity);
    if (managed != null && holder != null && !managed.isVersioned()) {
      refuseIfRowHasChanged(managed, holder, thread);
    }
    return null;
  }

  private static void refuseIfRowHasChanged(
      HibernateEntity managed, LockedBody holder, ThreadState thread) {
    thread.refreshing(
        holder,
        () -> {
          if (new HibernateRow(managed).hasChanged()) {
            throw holder.refuseCommit(rowChanged(managed.entity));
          }
        });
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
    HibernateEntity managed = HibernateEntity.findBehindProxy(session, value);
    return managed == null ? null : managed.entity;
  }

  @Override
  RefreshOutcome refresh(Object session, Object entity, LockedBody reader) {
    HibernateEntity managed = HibernateEntity.find(session, entity);
    List<Object> listeners =
        postLoadListeners.stream()
            .map(WeakReference::get)
            .filter(Objects::nonNull)
            .collect(Collectors.toList());
    return managed == null
        ? RefreshOutcome.STALE
        : new HibernateRefresh(managed, listeners).run(reader);
  }

  @Override
  List<Object> referencedEntities(Object session, Object entity) {
    HibernateEntity managed = HibernateEntity.find(session, entity);
    return managed == null ? new ArrayList<>() : managed.referencedEntities();
  }
}
