package com.acme.persistence.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.persistence.Locked;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import java.sql.SQLException;
import java.util.List;
import org.hibernate.annotations.Fetch;
import org.hibernate.annotations.FetchMode;
import org.hibernate.annotations.Immutable;
import org.junit.jupiter.api.Test;

/** Stale collections that only Hibernate maps, or loads in a way of its own. */
class HibernateCollectionCases extends OpenSessionCases {
  /** An entity with collections that Hibernate loads in ways of its own. */
  @Entity(name = "Route")
  @Table(name = "route")
  public static class Route {
    @Id long id;
    String name;
    @Embedded Plan plan;

    @ElementCollection
    @CollectionTable(name = "toll", joinColumns = @JoinColumn(name = "route_id"))
    @OrderColumn(name = "place")
    @Column(name = "amount")
    int[] tolls;

    @OneToMany
    @JoinColumn(name = "payer_id", insertable = false, updatable = false)
    @OrderBy("note")
    @Immutable
    List<HibernateAssociationCases.Parcel> parcels;
  }

  /** An embedded value with a collection. */
  @Embeddable
  public static class Plan {
    String driver;

    @ElementCollection
    @CollectionTable(name = "waypoint", joinColumns = @JoinColumn(name = "route_id"))
    @Column(name = "name")
    @Fetch(FetchMode.SUBSELECT)
    List<String> waypoints;
  }

  private Route loadRoute() throws SQLException {
    run(
        """
        insert into route values (:id, 'r:id', 'Ann'), (:other, 'r:id', 'Ann');
        insert into waypoint values (:id, 'a');
        insert into toll values (:id, 0, 1), (:id, 1, 2)
        """);
    Route route =
        unit.entities()
            .createQuery("select r from Route r where r.name = :name order by r.id", Route.class)
            .setParameter("name", "r" + id)
            .getResultList()
            .get(0);
    assertThat(route.plan.waypoints.get(0)).isEqualTo("a");
    return route;
  }

  @Test
  void anImmutableCollectionIsLoadedAgainInItsNewOrder() throws Exception {
    run("insert into parcel (id, note, payer_id) values (:id, 'a', :id), (:other, 'b', :id)");
    Route route = loadRoute();
    assertThat(route.parcels.get(0).id).isEqualTo(id);
    run("update parcel set note = 'c' where id = :id");
    Locked.run(id, () -> assertThat(route.parcels.get(0).id).isEqualTo(other));
    unit.commit();
  }

  @Test
  void aCollectionIsNotLoadedAgainThroughAQueryThatNoLongerFindsItsOwner() throws Exception {
    Route route = loadRoute();
    run("update route set name = 'renamed' where id = :id");
    Locked.runWith(id, route, () -> route.plan.waypoints.add("b"));
    unit.commit();
    assertThat(count("waypoint where route_id")).isEqualTo(2);
  }

  @Test
  void theCollectionOfAStaleEmbeddedValueIsKept() throws Exception {
    Route route = loadRoute();
    route.plan.waypoints.add("b");
    run("update route set driver = 'Bob' where id = :id");
    Locked.runWith(id, route, () -> route.name = route.plan.driver);
    unit.commit();
    assertThat(count("route where name = 'Bob' and driver = 'Bob' and id")).isEqualTo(1);
    assertThat(count("waypoint where route_id")).isEqualTo(2);
  }

  @Test
  void anArrayWhoseOrderHasChangedStopsTheCommit() throws Exception {
    Route route = loadRoute();
    run("update toll set place = 1 - place where route_id = :id");
    Locked.runWith(id, route, () -> route.tolls[0]++);
    assertRefused(unit::commit);
  }

  @Test
  void anArrayWhoseRowsAreAsTheyWereCommits() throws Exception {
    Route route = loadRoute();
    Locked.runWith(id, route, () -> route.tolls[0] = 7);
    unit.commit();
    assertThat(count("toll where amount in (7, 2) and route_id")).isEqualTo(2);
  }
}
