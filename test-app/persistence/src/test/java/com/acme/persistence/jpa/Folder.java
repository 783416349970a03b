package com.acme.persistence.jpa;

import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.PostLoad;
import jakarta.persistence.PreUpdate;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An entity with collections of values, a column that it never writes, and callbacks. */
@Entity
@Table(name = "folder")
public class Folder {
  @Id private long id;
  private String title;

  @Column(updatable = false)
  private long hits;

  @ElementCollection
  @CollectionTable(name = "tag", joinColumns = @JoinColumn(name = "folder_id"))
  @Column(name = "name")
  private List<String> tags = new ArrayList<String>();

  @ElementCollection
  @CollectionTable(name = "vote", joinColumns = @JoinColumn(name = "folder_id"))
  @MapKeyColumn(name = "choice")
  @Column(name = "votes")
  private Map<String, Integer> votes = new HashMap<String, Integer>();

  @ElementCollection
  @CollectionTable(name = "quota", joinColumns = @JoinColumn(name = "folder_id"))
  private List<Limits> quotas = new ArrayList<Limits>();

  @ManyToMany
  @JoinTable(
      name = "subscriber",
      joinColumns = @JoinColumn(name = "folder_id"),
      inverseJoinColumns = @JoinColumn(name = "customer_id"))
  private List<Customer> subscribers = new ArrayList<Customer>();

  @Transient private String heading;
  @Transient private Runnable beforeUpdate;

  @PostLoad
  void deriveHeading() {
    heading = "# " + title;
  }

  @PreUpdate
  void runBeforeUpdate() {
    if (beforeUpdate != null) {
      beforeUpdate.run();
    }
  }

  public void onUpdate(Runnable callback) {
    beforeUpdate = callback;
  }

  public void setTitle(String title) {
    this.title = title;
  }

  public String getHeading() {
    return heading;
  }

  public long getHits() {
    return hits;
  }

  public List<String> getTags() {
    return tags;
  }

  public void setTags(List<String> tags) {
    this.tags = tags;
  }

  public Map<String, Integer> getVotes() {
    return votes;
  }

  public List<Limits> getQuotas() {
    return quotas;
  }

  public List<Customer> getSubscribers() {
    return subscribers;
  }
}
