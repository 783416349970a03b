package com.acme.bank.checks;

/** JTA in its jakarta form. */
public class Narayana extends JtaChecks {
  public Narayana() {
    super(com.arjuna.ats.jta.TransactionManager.transactionManager());
  }
}
