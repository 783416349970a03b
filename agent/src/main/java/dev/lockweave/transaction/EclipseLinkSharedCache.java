package dev.lockweave.transaction;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The cache behind an EclipseLink session. For a read-only class or query, the application gets the
 * cache's own objects and not a unit of work's copies.
 */
final class EclipseLinkSharedCache {
  private final Object session;

  /** Takes a unit of work or a client session. */
  EclipseLinkSharedCache(Object user) {
    this.session =
        DynamicCalls.is(user, "isUnitOfWork") ? DynamicCalls.get(user, "getParent") : user;
  }

  /** False behind any other kind of session, whose objects the application may have changed. */
  @SuppressWarnings("ReferenceEquality")
  boolean holds(Object value) {
    Object descriptor =
        DynamicCalls.is(session, "isClientSession") ? descriptorOf(value.getClass()) : null;
    return descriptor != null
        && !DynamicCalls.is(descriptor, "isDescriptorTypeAggregate")
        && DynamicCalls.call(identityMaps(), "getFromIdentityMap", value) == value;
  }

  private @Nullable Object descriptorOf(Class<?> type) {
    return ((Map<?, ?>) DynamicCalls.get(session, "getDescriptors")).get(type);
  }

  /** Returns false if the row is gone. */
  boolean refresh(Object entity) {
    try {
      return EclipseLinkEntity.readAgain(session, entity);
    } finally {
      // What was read may be uncommitted, so the next reader must not rely on it.
      invalidate(entity);
    }
  }

  void invalidate(Object entity) {
    DynamicCalls.call(identityMaps(), "invalidateObject", entity);
  }

  private Object identityMaps() {
    return DynamicCalls.get(session, "getIdentityMapAccessor");
  }
}
