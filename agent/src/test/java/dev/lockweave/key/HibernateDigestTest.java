package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.TestCall;
import java.util.HashSet;
import java.util.Set;
import javax.persistence.ElementCollection;
import javax.persistence.Entity;
import javax.persistence.Id;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HibernateDigestTest {
  @Entity(name = "Customer")
  public static class Customer {
    @Id long id;
    @ElementCollection Set<String> tags = new HashSet<>(Set.of("new"));
  }

  private static SessionFactory database;

  @BeforeAll
  static void saveTwoCustomers() {
    java.util.logging.Logger.getLogger("org.hibernate").setLevel(java.util.logging.Level.SEVERE);
    database =
        new Configuration()
            .addAnnotatedClass(Customer.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:digest")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .buildSessionFactory();
    try (Session session = database.openSession()) {
      session.beginTransaction();
      session.persist(customer(1));
      session.persist(customer(2));
      session.getTransaction().commit();
    }
  }

  @AfterAll
  static void close() {
    database.close();
  }

  @Test
  void aProxyIsDigestedByItsIdAndStaysUnloaded() {
    assertThat(ofProxy(1)).isEqualTo(ofProxy(1)).isNotEqualTo(ofProxy(2));
  }

  @Test
  void aLazyCollectionStaysUnloadedAndALoadedOneCountsByItsContents() {
    try (Session session = database.openSession()) {
      Customer customer = session.get(Customer.class, 1L);
      digest(customer);
      assertThat(Hibernate.isInitialized(customer.tags)).isFalse();
      Hibernate.initialize(customer.tags);
      assertThat(digest(customer)).isEqualTo(digest(customer(1)));
    }
  }

  @Test
  void aLoadedProxyCountsByItsContents() {
    try (Session session = database.openSession()) {
      Customer proxy = session.load(Customer.class, 1L);
      Customer loaded = (Customer) Hibernate.unproxy(proxy);
      String before = digest(proxy);
      loaded.tags.add("changed");

      assertThat(digest(proxy)).isNotEqualTo(before);
    }
  }

  private static String ofProxy(long id) {
    try (Session session = database.openSession()) {
      Customer proxy = session.load(Customer.class, id);
      String digest = digest(proxy);
      assertThat(Hibernate.isInitialized(proxy)).isFalse();
      return digest;
    }
  }

  private static String digest(Customer customer) {
    return TestCall.with("customer", customer).digest();
  }

  private static Customer customer(long id) {
    Customer customer = new Customer();
    customer.id = id;
    return customer;
  }
}
