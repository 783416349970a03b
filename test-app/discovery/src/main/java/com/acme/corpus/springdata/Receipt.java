package com.acme.corpus.springdata;

import java.util.UUID;
import javax.persistence.Entity;
import javax.persistence.Id;

@Entity
public class Receipt {
  @Id String id = UUID.randomUUID().toString();
  long amount;
}
