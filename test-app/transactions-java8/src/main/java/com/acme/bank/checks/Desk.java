package com.acme.bank.checks;

import com.acme.bank.checks.Checks.Work;

/** Generic, so that a JDK proxy reaches the locked methods through bridges. */
public interface Desk<K> {
  void transactional(K id, Work work) throws Exception;

  void plain(K id, Work work) throws Exception;
}
