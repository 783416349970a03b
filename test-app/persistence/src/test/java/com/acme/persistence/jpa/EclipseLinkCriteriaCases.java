package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.persistence.Locked;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A soft delete hides a row from every query, whichever node has made it. */
class EclipseLinkCriteriaCases extends OpenSessionCases {
  /** {@code eclipselink-orm.xml} hides the used ones. */
  @Entity(name = "Coupon")
  @Table(name = "coupon")
  public static class Coupon {
    @Id private long id;
    private boolean used;

    public void setUsed(boolean used) {
      this.used = used;
    }
  }

  private Coupon findCoupon() {
    return unit.entities().find(Coupon.class, id);
  }

  private Coupon unusedCoupon() throws SQLException {
    run("insert into coupon values (:id, false)");
    return findCoupon();
  }

  @Test
  void anotherNodesSoftDeleteCountsAsADeletion() throws Exception {
    Coupon coupon = unusedCoupon();
    run("update coupon set used = true where id = :id");
    Locked.run(id, () -> assertThat(findCoupon()).isNull());
    assertThatThrownBy(() -> Locked.runWith(id, coupon, () -> {}))
        .hasMessageContaining("has been deleted since");
  }

  @Test
  void theSessionsOwnDoesNot() throws Exception {
    Coupon coupon = unusedCoupon();
    coupon.setUsed(true);
    unit.entities().flush();
    Locked.runWith(id, coupon, () -> unit.deposit(id));
    unit.commit();
    assertThat(balance()).isEqualTo(1);
    assertThat(count("coupon where used and id")).isEqualTo(1);
  }

  @Test
  void aRowThatWasLoadedHiddenCanBeRestored() throws Exception {
    run("insert into coupon values (:id, true)");
    String sql = "select id as \"ID\", used as \"USED\" from coupon where id = " + id;
    Coupon coupon = (Coupon) unit.entities().createNativeQuery(sql, Coupon.class).getSingleResult();
    Locked.runWith(id, coupon, () -> coupon.setUsed(false));
    unit.commit();
    assertThat(count("coupon where not used and id")).isEqualTo(1);
  }
}
