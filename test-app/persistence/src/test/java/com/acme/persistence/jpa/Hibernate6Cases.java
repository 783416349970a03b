package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Database;
import com.acme.persistence.Locked;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.hibernate.Session;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.Test;

/** The mappings that came with Hibernate 6. */
class Hibernate6Cases extends OpenSessionCases {
  /** The shared factory also serves MariaDB, on which Hibernate 6 cannot embed JSON. */
  private static final EntityManagerFactory FACTORY =
      JpaUnit.createFactory(
          Database.POSTGRES, Map.of("hibernate.loaded_classes", List.of(Product.class)));

  @Embeddable
  public record Price(BigDecimal amount, String currency) {}

  @Embeddable
  public static class Size {
    int width;
    int height;
  }

  @Entity(name = "Product")
  @Table(name = "product")
  @SoftDelete
  @FilterDef(name = "inStock")
  @Filter(name = "inStock", condition = "stock > 0")
  public static class Product {
    @Id long id;
    long stock;
    @Embedded Price price;
    List<String> labels;

    @Embedded
    @JdbcTypeCode(SqlTypes.JSON)
    Size size;

    @Column(name = "grams")
    @ColumnTransformer(read = "grams / 1000", write = "? * 1000")
    long kilos;

    @UpdateTimestamp OffsetDateTime updated;
  }

  @Override
  EntityManagerFactory factory() {
    return FACTORY;
  }

  private Product loadProduct() throws SQLException {
    run(
        """
        insert into product values
          (:id, 5, 9.90, 'EUR', '{new}', '{"width": 1, "height": 2}', 2000, now(), false)
        """);
    return unit.entities().find(Product.class, id);
  }

  @Test
  void everyKindOfPropertyIsRefreshed() throws Exception {
    Product product = loadProduct();
    run(
        """
        update product set stock = 3, amount = 12.50, labels = '{sale}',
          size = '{"width": 4, "height": 2}', grams = 7000, updated = now() where id = :id
        """);
    Locked.runWith(
        id,
        product,
        () -> {
          assertThat(product.price.amount()).isEqualByComparingTo("12.5");
          assertThat(product.labels).containsExactly("sale");
          assertThat(product.size.width).isEqualTo(4);
          assertThat(product.kilos).isEqualTo(7);
          product.stock--;
        });
    unit.commit();
    assertThat(count("product where stock = 2 and grams = 7000 and id")).isEqualTo(1);
  }

  @Test
  void whatTheSessionItselfWroteIsNoChange() throws Exception {
    Product product = loadProduct();
    product.price = new Price(new BigDecimal("8"), "EUR");
    unit.commit();
    unit.entities().getTransaction().begin();
    product.stock--;
    Locked.runWith(id, product, () -> product.stock--);
    unit.commit();
    assertThat(count("product where stock = 3 and id")).isEqualTo(1);
  }

  @Test
  void aChangeInsideADocumentStopsTheCommit() throws Exception {
    Product product = loadProduct();
    run("update product set size = '{\"width\": 4, \"height\": 2}' where id = :id");
    Locked.run(id, () -> product.stock--);
    assertRefused(unit::commit);
  }

  @Test
  void aRowThatAFilterHidesIsRefreshedAllTheSame() throws Exception {
    Product product = loadProduct();
    Session session = unit.entities().unwrap(Session.class);
    session.enableFilter("inStock");
    run("update product set stock = 0, amount = 12.50 where id = :id");
    Locked.runWith(id, product, () -> product.stock += 10);
    assertThat(session.getEnabledFilter("inStock")).isNotNull();
    unit.commit();
    assertThat(count("product where stock = 10 and amount = 12.50 and id")).isEqualTo(1);
  }

  @Test
  void aSoftDeleteCountsAsADeletion() throws Exception {
    loadProduct();
    run("update product set deleted = true where id = :id");
    Locked.run(id, () -> assertThat(unit.entities().find(Product.class, id)).isNull());
  }
}
