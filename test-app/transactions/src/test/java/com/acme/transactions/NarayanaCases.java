package com.acme.transactions;

/** JTA in its jakarta form. */
class NarayanaCases extends JtaCases {
  NarayanaCases() {
    super(com.arjuna.ats.jta.TransactionManager.transactionManager());
  }
}
