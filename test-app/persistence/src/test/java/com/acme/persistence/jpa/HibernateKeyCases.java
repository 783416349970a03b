package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinColumns;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Hibernate makes up a property for the columns of a key that is not the primary one. */
class HibernateKeyCases extends OpenSessionCases {
  @Entity(name = "Branch")
  @Table(name = "branch")
  public static class Branch implements Serializable {
    @Id long id;
    String country;
    Long code;
    long visits;
  }

  @Entity(name = "Visit")
  @Table(name = "visit")
  public static class Visit {
    @Id long id;

    @ManyToOne
    @JoinColumns({
      @JoinColumn(name = "country", referencedColumnName = "country"),
      @JoinColumn(name = "code", referencedColumnName = "code")
    })
    Branch branch;
  }

  private Visit loadVisit() throws SQLException {
    run("insert into branch values (:id, 'no', :id, 0); insert into visit values (:id, 'no', :id)");
    return unit.entities().find(Visit.class, id);
  }

  @Test
  void bothEndsAreRefreshed() throws Exception {
    Visit visit = loadVisit();
    run(
        """
        update branch set country = 'se', visits = 10 where id = :id;
        update visit set country = 'se' where id = :id
        """);
    Locked.runWith(id, visit, () -> visit.branch.visits++);
    unit.commit();
    assertThat(count("branch where country = 'se' and visits = 11 and id")).isEqualTo(1);
  }

  @Test
  void theCallersChangeToTheKeyIsKept() throws Exception {
    Branch branch = loadVisit().branch;
    branch.country = "dk";
    Locked.runWith(id, branch, () -> branch.visits++);
    unit.commit();
    assertThat(count("branch where country = 'dk' and visits = 1 and id")).isEqualTo(1);
  }
}
