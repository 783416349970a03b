package com.acme.app;

import java.util.Scanner;

/** Makes one refund for each line of input. It never loads its payment classes. */
public final class PaymentApp {
  private PaymentApp() {}

  public static void main(String[] args) {
    Scanner input = new Scanner(System.in, "UTF-8");
    while (input.hasNextLine()) {
      try {
        System.out.println(new Refunds().refund(input.nextLine()));
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getSimpleName());
      }
    }
  }

  interface Pay {
    void pay(String id);
  }

  static final class PayImpl implements Pay {
    @Override
    public void pay(String paymentId) {}
  }

  static final class Refunds {
    String refund(String id) {
      return "refunded " + id;
    }

    void cancel(String id) {}
  }
}
