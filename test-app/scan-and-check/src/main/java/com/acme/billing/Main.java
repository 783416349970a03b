package com.acme.billing;

/** Calls one annotated method. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    new HomeMade().move(1, 2);
    System.out.println("moved");
  }
}
