package com.acme.corpus.hibernate;

import javax.persistence.EntityManager;
import javax.persistence.PersistenceContext;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Its {@code save} reads the row and then writes it, yet a lock on it would prevent nothing. */
@Component
@Transactional
public class WalletStore {
  @PersistenceContext private EntityManager entities;

  public Wallet load(long id) {
    return entities.find(Wallet.class, id);
  }

  public void save(Wallet wallet) {
    entities.merge(wallet);
  }
}
