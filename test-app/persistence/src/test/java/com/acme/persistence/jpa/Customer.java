package com.acme.persistence.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.util.List;

/** It has a version, so its provider refuses a stale write by itself. */
@Entity
@Table(name = "customer")
public class Customer {
  @Id private long id;
  private long points;
  @Version private long version;

  @OneToMany(mappedBy = "owner")
  private List<Account> accounts;

  public List<Account> getAccounts() {
    return accounts;
  }

  public long getId() {
    return id;
  }

  public void addPoint() {
    points++;
  }
}
