package com.acme.transactions;

import com.atomikos.icatch.jta.UserTransactionManager;

/** JTA in its javax form. */
class AtomikosCases extends JtaCases {
  private static final UserTransactionManager MANAGER = new UserTransactionManager();

  AtomikosCases() throws Exception {
    super(MANAGER);
    MANAGER.setTransactionTimeout(120);
  }
}
