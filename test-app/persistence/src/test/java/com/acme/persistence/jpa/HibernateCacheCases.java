package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.AccountCases;
import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.hibernate.boot.spi.SessionFactoryOptions;
import org.hibernate.cache.cfg.spi.DomainDataRegionBuildingContext;
import org.hibernate.cache.cfg.spi.DomainDataRegionConfig;
import org.hibernate.cache.spi.support.DomainDataStorageAccess;
import org.hibernate.cache.spi.support.RegionFactoryTemplate;
import org.hibernate.cache.spi.support.StorageAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.junit.jupiter.api.Test;

/** Hibernate's second-level cache and query cache know nothing of what another node has written. */
class HibernateCacheCases extends AccountCases {
  private static final EntityManagerFactory CACHING =
      JpaUnit.createFactory(
          Database.POSTGRES,
          Map.of(
              "hibernate.cache.region.factory_class",
              InMemoryRegions.class.getName(),
              "hibernate.cache.use_second_level_cache",
              "true",
              "hibernate.cache.use_query_cache",
              "true",
              "hibernate.classcache." + Account.class.getName(),
              "read-write",
              "hibernate.ejb.classcache." + Account.class.getName(),
              "read-write"));

  HibernateCacheCases() {
    super(Database.POSTGRES);
  }

  @Test
  void aCachedEntityIsNotReadUnderALock() throws Exception {
    assertIsCachedButNotUnderALock(entities -> entities.find(Account.class, id).getBalance());
  }

  @Test
  void aCachedQueryResultIsNotReadUnderALock() throws Exception {
    assertIsCachedButNotUnderALock(
        entities ->
            entities
                .createQuery("select a.balance from Account a where a.id = :id", Long.class)
                .setParameter("id", id)
                .setHint("org.hibernate.cacheable", true)
                .getSingleResult());
  }

  private void assertIsCachedButNotUnderALock(Function<EntityManager, Long> balance)
      throws Exception {
    assertThat(inNewSession(balance)).isZero();
    anotherNodeDeposits(10);
    assertThat(inNewSession(balance)).as("the cached balance").isZero();
    Locked.run(id, () -> assertThat(inNewSession(balance)).isEqualTo(10));
  }

  private static long inNewSession(Function<EntityManager, Long> read) {
    EntityManager entities = CACHING.createEntityManager();
    try {
      return read.apply(entities);
    } finally {
      entities.close();
    }
  }

  /** A cache provider that keeps each region in a map. */
  public static class InMemoryRegions extends RegionFactoryTemplate {
    private static final long serialVersionUID = 1;

    @Override
    @SuppressWarnings("rawtypes") // Version 5 declares it so.
    protected void prepareForUse(SessionFactoryOptions options, Map settings) {}

    @Override
    protected void releaseFromUse() {}

    @Override
    protected DomainDataStorageAccess createDomainDataStorageAccess(
        DomainDataRegionConfig config, DomainDataRegionBuildingContext context) {
      return new Region();
    }

    @Override
    protected StorageAccess createQueryResultsRegionStorageAccess(
        String name, SessionFactoryImplementor factory) {
      return new Region();
    }

    @Override
    protected StorageAccess createTimestampsRegionStorageAccess(
        String name, SessionFactoryImplementor factory) {
      return new Region();
    }
  }

  private static final class Region implements DomainDataStorageAccess {
    private final Map<Object, Object> entries = new ConcurrentHashMap<>();

    @Override
    public Object getFromCache(Object key, SharedSessionContractImplementor session) {
      return entries.get(key);
    }

    @Override
    public void putIntoCache(Object key, Object value, SharedSessionContractImplementor session) {
      entries.put(key, value);
    }

    @Override
    public boolean contains(Object key) {
      return entries.containsKey(key);
    }

    @Override
    public void evictData() {
      entries.clear();
    }

    @Override
    public void evictData(Object key) {
      entries.remove(key);
    }

    @Override
    public void release() {}
  }
}
