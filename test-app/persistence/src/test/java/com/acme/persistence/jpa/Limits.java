package com.acme.persistence.jpa;

import jakarta.persistence.Embeddable;

/** A part of an account or a folder. */
@Embeddable
public class Limits {
  private long daily;

  public long getDaily() {
    return daily;
  }

  public void raise() {
    daily++;
  }
}
