package com.acme.persistence.jpa;

import com.acme.persistence.Database;
import com.acme.persistence.UnitOfWork;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Persistence;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A transaction of whichever JPA provider is on the class path. */
public record JpaUnit(EntityManager entities) implements UnitOfWork {
  private static final Map<Database, EntityManagerFactory> FACTORIES = new ConcurrentHashMap<>();
  private static EntityManagerFactory uncached;

  static EntityManagerFactory factory(Database database) {
    return FACTORIES.computeIfAbsent(database, absent -> createFactory(database, Map.of()));
  }

  /** Shows what PostgreSQL holds, without changing what the other factory has cached. */
  static synchronized EntityManagerFactory uncachedFactory() {
    if (uncached == null) {
      uncached =
          createFactory(
              Database.POSTGRES,
              Map.of(
                  "eclipselink.session-name", "uncached",
                  "eclipselink.cache.shared.default", "false"));
    }
    return uncached;
  }

  static EntityManagerFactory createFactory(Database database, Map<String, ?> extra) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("jakarta.persistence.nonJtaDataSource", database.pool());
    settings.put("eclipselink.session-name", database.name());
    if (database == Database.MARIADB && System.getProperty("mariadb.dialect") != null) {
      settings.put("hibernate.dialect", System.getProperty("mariadb.dialect"));
    }
    settings.putAll(extra);
    return Persistence.createEntityManagerFactory("bank", settings);
  }

  public static JpaUnit begin(Database database) {
    return begin(factory(database));
  }

  static JpaUnit begin(EntityManagerFactory factory) {
    EntityManager entities = factory.createEntityManager();
    entities.getTransaction().begin();
    return new JpaUnit(entities);
  }

  Account account(long id) {
    return entities.find(Account.class, id);
  }

  @Override
  public long read(long id) {
    return account(id).getBalance();
  }

  @Override
  public void deposit(long id) {
    account(id).deposit();
  }

  @Override
  public void execute(String sql) {
    entities.flush();
    entities.createNativeQuery(sql).executeUpdate();
  }

  @Override
  public void commit() {
    entities.getTransaction().commit();
  }

  @Override
  public void rollback() {
    entities.getTransaction().rollback();
  }

  @Override
  public void close() {
    entities.close();
  }
}
