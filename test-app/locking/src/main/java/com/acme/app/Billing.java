package com.acme.app;

/** Payments and transfers, which must not run twice. */
final class Billing {
  void pay(String orderId) {
    MethodInvoker.runBody();
  }

  void transfer(String from, String to) {
    MethodInvoker.runBody();
  }

  void sendInvoices(String month) {
    MethodInvoker.runBody();
  }
}
