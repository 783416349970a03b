package com.acme.corpus.springdata;

import javax.persistence.Entity;
import javax.persistence.Id;

@Entity
public class Card {
  @Id Long id;
  String serial;
  long credit;
  boolean blocked;
}
