package com.acme.corpus.hibernate;

import javax.persistence.Entity;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;

@Entity
public class Subscriber {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  public String email;

  public static Subscriber of(String email) {
    Subscriber subscriber = new Subscriber();
    subscriber.email = email;
    return subscriber;
  }
}
