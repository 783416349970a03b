package com.acme.desk;

/** Money that must move once. */
final class Billing {
  void pay(String orderId) {
    Work.run();
  }

  void transfer(String from, String to) {
    Work.run();
  }

  void sendInvoices(String month) {
    Work.run();
  }
}
