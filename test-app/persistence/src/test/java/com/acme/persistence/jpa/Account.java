package com.acme.persistence.jpa;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.OneToMany;
import jakarta.persistence.QueryHint;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;

/** It has no version, so nothing but the lock prevents a lost update. */
@Entity
@Table(name = "account")
@NamedQuery(
    name = "cachedBalance",
    query = "select a.balance from Account a where a.id = :id",
    hints = @QueryHint(name = "eclipselink.query-results-cache", value = "true"))
public class Account {
  @Id private long id;
  private long balance;
  private String note;
  private Timestamp opened;
  @Embedded private Limits limits = new Limits();

  @ManyToOne(fetch = FetchType.LAZY)
  @JoinColumn(name = "owner_id")
  private Customer owner;

  @OneToMany(mappedBy = "account", cascade = CascadeType.ALL, orphanRemoval = true)
  private List<Entry> entries = new ArrayList<Entry>();

  protected Account() {}

  Account(long id, Timestamp opened) {
    this.id = id;
    this.opened = opened;
  }

  public long getId() {
    return id;
  }

  public long getBalance() {
    return balance;
  }

  public void deposit() {
    balance++;
  }

  /** A rule selects this method. */
  public void depositUnderLock() {
    balance++;
  }

  public void setNote(String note) {
    this.note = note;
  }

  public Limits getLimits() {
    return limits;
  }

  public void setLimits(Limits limits) {
    this.limits = limits;
  }

  public Customer getOwner() {
    return owner;
  }

  public List<Entry> getEntries() {
    return entries;
  }
}
