package com.acme.ejb;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;

/** An interceptor begins and commits the transaction. */
@ApplicationScoped
public class CdiAccounts {
  @PersistenceContext private EntityManager entities;

  @Transactional
  public void deposit(long id) {
    entities.find(Account.class, id).deposit();
  }
}
