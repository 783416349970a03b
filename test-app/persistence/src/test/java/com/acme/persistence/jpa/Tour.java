package com.acme.persistence.jpa;

import jakarta.persistence.Access;
import jakarta.persistence.AccessType;
import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKey;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.MapKeyJoinColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entity whose collections have embedded values and entities as their elements and keys. */
@Entity
@Table(name = "tour")
public class Tour {
  @Id private long id;
  private String title;

  @ElementCollection
  @CollectionTable(name = "concert", joinColumns = @JoinColumn(name = "tour_id"))
  private List<Concert> concerts = new ArrayList<Concert>();

  @ElementCollection
  @CollectionTable(name = "fee", joinColumns = @JoinColumn(name = "tour_id"))
  @Column(name = "amount")
  private Map<Venue, Integer> fees = new HashMap<Venue, Integer>();

  @ElementCollection
  @CollectionTable(name = "request", joinColumns = @JoinColumn(name = "tour_id"))
  @MapKeyJoinColumn(name = "track_id")
  @Column(name = "times")
  private Map<Track, Integer> requests = new HashMap<Track, Integer>();

  @OneToMany(cascade = CascadeType.PERSIST)
  @JoinColumn(name = "encore_of")
  private Map<Venue, Track> encores = new HashMap<Venue, Track>();

  @ElementCollection
  @CollectionTable(name = "leg", joinColumns = @JoinColumn(name = "tour_id"))
  @OrderColumn(name = "place")
  private List<Venue> legs = new ArrayList<Venue>();

  @ElementCollection
  @CollectionTable(name = "booking", joinColumns = @JoinColumn(name = "tour_id"))
  @MapKeyColumn(name = "weekday")
  private Map<String, Venue> bookings = new HashMap<String, Venue>();

  @OneToMany(cascade = CascadeType.PERSIST)
  @JoinColumn(name = "hit_of")
  @MapKey
  private Map<Long, Track> hits = new HashMap<Long, Track>();

  public List<Venue> getLegs() {
    return legs;
  }

  public Map<String, Venue> getBookings() {
    return bookings;
  }

  public Map<Long, Track> getHits() {
    return hits;
  }

  protected Tour() {}

  Tour(long id) {
    this.id = id;
  }

  public void setTitle(String title) {
    this.title = title;
  }

  public List<Concert> getConcerts() {
    return concerts;
  }

  public Map<Venue, Integer> getFees() {
    return fees;
  }

  public Map<Track, Integer> getRequests() {
    return requests;
  }

  public Map<Venue, Track> getEncores() {
    return encores;
  }

  /** An embedded value that has another inside it, and refers to an entity. */
  @Embeddable
  public static class Concert {
    private String name;
    @Embedded private Venue venue;

    @ManyToOne
    @JoinColumn(name = "opener_id")
    private Track opener;

    /** The database fills it in, so a concert that the session has stored differs from its row. */
    @Column(insertable = false, updatable = false)
    private String status;

    protected Concert() {}

    Concert(String name) {
      this.name = name;
      this.venue = new Venue(name);
    }

    @Override
    public String toString() {
      return name + " in " + venue + " with " + opener;
    }
  }

  /** Where a concert is given. Inside an element, Hibernate 4 and 5 would look for getters. */
  @Embeddable
  @Access(AccessType.FIELD)
  public static class Venue {
    private String city;

    protected Venue() {}

    Venue(String city) {
      this.city = city;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Venue && city.equals(((Venue) other).city);
    }

    @Override
    public int hashCode() {
      return city.hashCode();
    }

    @Override
    public String toString() {
      return city;
    }
  }
}
