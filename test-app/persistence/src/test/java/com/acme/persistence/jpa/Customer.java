package com.acme.persistence.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import jakarta.persistence.Version;

/** It has a version, so its provider refuses a stale write by itself. */
@Entity
@Table(name = "customer")
public class Customer {
  @Id private long id;
  private long points;
  @Version private long version;

  public long getId() {
    return id;
  }

  public void addPoint() {
    points++;
  }
}
