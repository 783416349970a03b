package com.acme.ejb;

import com.acme.web.Orders;
import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;

/** Calls the locked method inside a container's transaction, and prints how that ends. */
@Stateless
public class AuditedOrders {
  @Resource private TransactionSynchronizationRegistry transactions;

  public String create(String product) {
    transactions.registerInterposedSynchronization(
        new Synchronization() {
          @Override
          public void beforeCompletion() {}

          @Override
          public void afterCompletion(int status) {
            System.out.println(
                (status == Status.STATUS_COMMITTED ? "committed " : "aborted ") + product);
          }
        });
    return Orders.create(product);
  }
}
