package com.acme.ejb;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;

/** A facade, whose transaction is open before it calls a locked method. */
@Stateless
public class TellerBean {
  @PersistenceContext private EntityManager entities;
  @Inject private AccountsBean accounts;
  @Inject private CdiAccounts cdiAccounts;

  public void checkAndDeposit(long id) {
    if (entities.find(Account.class, id) != null) {
      accounts.deposit(id);
    }
  }

  public void checkAndDepositThroughCdi(long id) {
    if (entities.find(Account.class, id) != null) {
      cdiAccounts.deposit(id);
    }
  }

  public void checkAndDepositApart(long id) {
    if (entities.find(Account.class, id) != null) {
      accounts.depositApart(id);
    }
  }
}
