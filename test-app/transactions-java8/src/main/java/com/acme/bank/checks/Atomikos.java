package com.acme.bank.checks;

import com.atomikos.icatch.jta.UserTransactionManager;

/** JTA in its javax form. */
public class Atomikos extends JtaChecks {
  private static final UserTransactionManager MANAGER = new UserTransactionManager();

  public Atomikos() throws Exception {
    super(MANAGER);
    MANAGER.setTransactionTimeout(120);
  }
}
