package com.acme.corpus.hibernate;

import org.springframework.stereotype.Service;

/** Hibernate writes after the service's method has returned here, but the race is the service's. */
@Service
public class WalletController {
  private final RacingHibernate service;

  WalletController(RacingHibernate service) {
    this.service = service;
  }

  public void postBonus(String path) {
    service.addBonus(Long.parseLong(path.substring(path.lastIndexOf('/') + 1)));
  }
}
