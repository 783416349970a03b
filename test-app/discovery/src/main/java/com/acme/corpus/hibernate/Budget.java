package com.acme.corpus.hibernate;

import javax.persistence.Entity;
import javax.persistence.Id;
import javax.persistence.Version;

@Entity
public class Budget {
  @Id long id;
  long balance;
  @Version int version;
}
