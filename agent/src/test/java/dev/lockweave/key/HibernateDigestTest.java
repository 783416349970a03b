package dev.lockweave.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.expression.TestCall;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.persistence.ElementCollection;
import javax.persistence.Entity;
import javax.persistence.FetchType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.Transient;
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
    String name;
    @Transient String note;

    @ManyToOne(fetch = FetchType.LAZY)
    Customer referrer;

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
      Customer second = customer(2);
      second.referrer = customer(1);
      session.persist(second.referrer);
      session.persist(second);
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
  void loadingAProxyOrItsCollectionLeavesItsDigest() {
    try (Session session = database.openSession()) {
      Customer proxy = session.load(Customer.class, 1L);
      Customer loaded = (Customer) Hibernate.unproxy(proxy);
      assertThat(digest(proxy)).isEqualTo(ofProxy(1));
      assertThat(Hibernate.isInitialized(loaded.tags)).isFalse();
      Hibernate.initialize(loaded.tags);
      assertThat(digest(proxy)).isEqualTo(ofProxy(1));
    }
  }

  @Test
  void aChangedProxyCountsByItsContents() {
    List<BiConsumer<Customer, String>> changes =
        List.of(
            (customer, text) -> customer.name = text,
            (customer, text) -> customer.tags.add(text),
            (customer, text) -> customer.note = text,
            (customer, text) -> ((Customer) Hibernate.unproxy(customer.referrer)).name = text);
    for (BiConsumer<Customer, String> change : changes) {
      assertThat(ofChanged(change, "a"))
          .isEqualTo(ofChanged(change, "a"))
          .isNotEqualTo(ofChanged(change, "b"))
          .isNotEqualTo(ofProxy(2));
    }
  }

  @Test
  void soDoesOneWhoseChangeHasBeenFlushedOrThatHasLeftItsSession() {
    try (Session session = database.openSession()) {
      session.beginTransaction();
      Customer proxy = session.load(Customer.class, 1L);
      ((Customer) Hibernate.unproxy(proxy)).name = "flushed";
      session.flush();
      assertThat(digest(proxy)).isNotEqualTo(ofProxy(1));
      session.getTransaction().rollback();
      session.clear();
      assertThat(digest(proxy)).isNotEqualTo(ofProxy(1));
    }
  }

  private static String ofChanged(BiConsumer<Customer, String> change, String text) {
    try (Session session = database.openSession()) {
      Customer proxy = session.load(Customer.class, 2L);
      change.accept((Customer) Hibernate.unproxy(proxy), text);
      return digest(proxy);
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
