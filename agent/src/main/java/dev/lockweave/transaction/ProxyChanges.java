package dev.lockweave.transaction;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether a loaded Hibernate proxy stands for more than its row. It loads nothing. */
public final class ProxyChanges {
  private final Object session;
  private final Object context;
  private final Deque<Object> pending = new ArrayDeque<>();

  private ProxyChanges(Object session) {
    this.session = session;
    this.context = HibernateSession.persistenceContext(session);
  }

  /**
   * Whether the entity, or anything loaded that it refers to, has been changed in memory or by the
   * open transaction. True if its session cannot tell, as for a detached or a read-only entity.
   */
  public static boolean mayExist(Object lazyInitializer) {
    try {
      Object session = DynamicCalls.call(lazyInitializer, "getSession");
      return session == null
          || DynamicCalls.is(lazyInitializer, "isReadOnly")
          || new ProxyChanges(session)
              .existBehind(DynamicCalls.get(lazyInitializer, "getImplementation"));
    } catch (RuntimeException | LinkageError cannotTell) {
      return true;
    }
  }

  private boolean existBehind(Object root) {
    if (HibernateEntity.find(session, root) == null) {
      return true;
    }
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object value = root; value != null; value = pending.poll()) {
      if (seen.add(value) && isChanged(value)) {
        return true;
      }
    }
    return false;
  }

  /** Also queues the values that this one holds. */
  private boolean isChanged(Object value) {
    if (value instanceof Collection || value instanceof Map) {
      return value.getClass().getName().startsWith("org.hibernate.") && isCollectionChanged(value);
    }
    HibernateEntity entity = HibernateEntity.findBehindProxy(session, value);
    if (entity == null) {
      return false;
    }
    queue(Arrays.asList(entity.values()));
    return entity.mayNeedFlush() || entity.isWrittenByThisTransaction();
  }

  private boolean isCollectionChanged(Object collection) {
    Object entry = DynamicCalls.call(context, "getCollectionEntry", collection);
    if (entry == null || HibernateCollection.isChanged(collection, entry)) {
      return true;
    }
    if (DynamicCalls.is(collection, "wasInitialized")) {
      queue(
          collection instanceof Map
              ? ((Map<?, ?>) collection).values()
              : (Collection<?>) collection);
    }
    return false;
  }

  private void queue(Collection<? extends @Nullable Object> values) {
    values.stream().filter(Objects::nonNull).forEach(pending::add);
  }
}
