package com.acme.transactions;

import org.apache.geronimo.transaction.manager.TransactionManagerImpl;

/** A JTA manager that the agent does not know by name, and that is not in JNDI. */
class GeronimoCases extends JtaCases {
  GeronimoCases() throws Exception {
    super(new TransactionManagerImpl());
  }
}
