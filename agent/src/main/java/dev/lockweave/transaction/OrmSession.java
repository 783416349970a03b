package dev.lockweave.transaction;

import dev.lockweave.hook.InterceptedCall;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An ORM's session, which hands out the entities that it has loaded before instead of reading their
 * rows again. An entity from before the lock is refreshed when the locked body is given it or finds
 * it. Any other is compared with its row before it is written or removed, and a difference fails
 * the commit. Nothing here goes through the whole session, which may hold a million entities.
 */
abstract class OrmSession {
  /** The elements of a larger collection are left to the check before each write. */
  static final int MAX_ELEMENTS_TO_REFRESH = 100;

  private static final WeakIdentityMap<OrmSession> ALL = new WeakIdentityMap<>();

  private final WeakReference<Object> session;

  /** The thread that used it last. No other may touch it, because sessions are not thread-safe. */
  private volatile @Nullable ThreadState thread;

  private final EarliestLockedBody earliest = new EarliestLockedBody();

  /** An entity that was read under an older lock may be stale for this one. */
  private long newestLockTime;

  private int suspensionsAtFirstUse;

  OrmSession(Object session) {
    this.session = new WeakReference<>(session);
  }

  abstract boolean isOpen(Object session);

  /** The entity that {@code value} is or stands for, if this session manages it; else null. */
  abstract @Nullable Object managedEntity(Object session, Object value);

  /** Makes a managed entity current, if that discards none of the caller's changes. */
  abstract RefreshOutcome refresh(Object session, Object entity, LockedBody reader);

  /** The values of a managed entity's to-one associations, without loading any. */
  abstract List<Object> referencedEntities(Object session, Object entity);

  /** Finds or starts the record of a session that this thread is using. */
  @SuppressWarnings("ReferenceEquality")
  static OrmSession of(Object session, ThreadState thread, Function<Object, OrmSession> factory) {
    OrmSession known = thread.lastSession;
    if (known == null || known.session.get() != session) {
      known = ALL.get(session);
      if (known == null) {
        known = factory.apply(session);
        ALL.put(session, known);
      }
      thread.lastSession = known;
    }
    if (known.thread != thread) {
      removeFinished(thread);
      known.thread = thread;
      known.suspensionsAtFirstUse = thread.suspendedTransactions.size();
      thread.sessions.add(known);
    }
    LockedBody reader = thread.bodyNeedingFreshData();
    if (reader != null) {
      known.usedBy(reader);
    }
    return known;
  }

  /** False if another thread has used the session last, as with a parallel stream's workers. */
  static boolean belongsTo(Object session, ThreadState thread) {
    OrmSession known = ALL.get(session);
    return known != null && thread.equals(known.thread) && !known.isSuspended(thread);
  }

  /** The transaction of a suspended session plays no part in a call, and may have failed. */
  private boolean isSuspended(ThreadState user) {
    return suspensionsAtFirstUse < user.suspendedTransactions.size();
  }

  private static void removeFinished(ThreadState thread) {
    thread.sessions.removeIf(
        known -> {
          Object live = known.session.get();
          return live == null || !thread.equals(known.thread) || !known.isOpen(live);
        });
  }

  static void refreshArguments(LockedBody body, @Nullable Object self, @Nullable Object[] args) {
    removeFinished(body.thread);
    if (body.thread.sessions.isEmpty()) {
      return;
    }
    List<@Nullable Object> values = new ArrayList<>();
    values.add(self);
    for (Object argument : args) {
      // Another kind of collection may be lazy, or may allow only one pass.
      boolean isPlain = argument != null && argument.getClass().getName().startsWith("java.util.");
      Collection<?> elements =
          argument instanceof Object[]
              ? Arrays.asList((Object[]) argument)
              : isPlain && argument instanceof Collection ? (Collection<?>) argument : null;
      if (elements == null) {
        values.add(argument);
      } else if (elements.size() <= MAX_ELEMENTS_TO_REFRESH) {
        values.addAll(Arrays.asList(elements.toArray()));
      }
    }
    refreshAll(
        values,
        body,
        (value, entity) -> {
          throw body.refuseCommit(describeRow(entity) + " has been deleted since");
        });
  }

  /** Refreshes the entities in what a hooked query returns, if it is a locked body's. */
  static @Nullable InterceptedCall refreshResult() {
    LockedBody reader = ThreadState.current().bodyUnlessRefreshing();
    if (reader == null) {
      return null;
    }
    return (result, thrown) -> {
      refreshResult(result, reader);
      return result;
    };
  }

  static void refreshResult(@Nullable Object result, LockedBody reader) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object row :
        result instanceof List ? ((List<?>) result).toArray() : new @Nullable Object[] {result}) {
      if (row instanceof Object[]) {
        values.addAll(Arrays.asList((Object[]) row));
      } else {
        values.add(row);
      }
    }
    removeFinished(reader.thread);
    // The query has just seen these rows, so a deletion came too late for it to show.
    refreshAll(values, reader, (value, entity) -> {});
  }

  /**
   * For a lookup by identifier, which a session answers from memory. Returns false if the row of
   * what it found has been deleted.
   */
  @SuppressWarnings("ReferenceEquality")
  static boolean refreshLookup(@Nullable Object found, LockedBody reader) {
    removeFinished(reader.thread);
    AtomicBoolean exists = new AtomicBoolean(true);
    refreshAll(
        Collections.singletonList(found),
        reader,
        (value, entity) -> exists.compareAndSet(true, value != found));
    return exists.get();
  }

  /** {@code ifDeleted} gets a value or a reference of one, and the entity that it stands for. */
  private static void refreshAll(
      List<@Nullable Object> values, LockedBody reader, BiConsumer<Object, Object> ifDeleted) {
    for (OrmSession known : new ArrayList<>(reader.thread.sessions)) {
      Object live = known.session.get();
      if (live != null && !known.isSuspended(reader.thread)) {
        known.usedBy(reader);
        reader.thread.refreshing(
            reader,
            () ->
                values.forEach(
                    value -> known.refreshWithReferences(live, value, reader, ifDeleted)));
      }
    }
  }

  private void refreshWithReferences(
      Object live,
      @Nullable Object value,
      LockedBody reader,
      BiConsumer<Object, Object> ifDeleted) {
    Object entity = value == null ? null : refreshIfStale(live, value, reader, ifDeleted);
    if (entity != null) {
      for (Object reference : referencedEntities(live, entity)) {
        refreshIfStale(live, reference, reader, ifDeleted);
      }
    }
  }

  /** Returns the entity behind the value, or null if this session has none or its row is gone. */
  private @Nullable Object refreshIfStale(
      Object live, Object value, LockedBody reader, BiConsumer<Object, Object> ifDeleted) {
    Object entity = managedEntity(live, value);
    if (entity == null || FreshnessMarks.isCurrent(entity, reader)) {
      return entity;
    }
    RefreshOutcome outcome = refresh(live, entity, reader);
    if (outcome == RefreshOutcome.CURRENT) {
      FreshnessMarks.markCurrent(entity, reader);
    } else {
      FreshnessMarks.markStale(entity);
    }
    if (outcome == RefreshOutcome.ROW_DELETED) {
      ifDeleted.accept(value, entity);
      return null;
    }
    return entity;
  }

  /** The body under whose locks this session's changes are written, or null if there is none. */
  final @Nullable LockedBody earliestBody() {
    return earliest.get();
  }

  final long newestLockTime() {
    return newestLockTime;
  }

  /** Notes that an entity has just been read from its row. */
  final void loaded(Object entity, ThreadState user) {
    LockedBody reader = user.bodyNeedingFreshData();
    LockedBody body = reader != null ? reader : earliest.get();
    if (body != null) {
      FreshnessMarks.markCurrent(entity, body);
    }
  }

  private void usedBy(LockedBody reader) {
    long time = reader.lockTime();
    newestLockTime = earliest.offer(reader) ? time : Math.max(newestLockTime, time);
  }

  /** The body to blame if this entity's row has changed, or null if it can be written unchecked. */
  final @Nullable LockedBody bodyToCheckFor(Object entity) {
    LockedBody body = earliest.get();
    return body == null || FreshnessMarks.isCurrentSince(entity, newestLockTime) ? null : body;
  }

  static String rowChanged(Object entity) {
    return describeRow(entity) + " has changed since";
  }

  private static String describeRow(Object entity) {
    return "the row of a " + entity.getClass().getName() + " that was loaded before the lock";
  }

  static String collectionChanged(Object owner) {
    return "a collection of a "
        + owner.getClass().getName()
        + " that was loaded before the lock has changed since";
  }
}
