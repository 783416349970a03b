package com.acme.transactions;

/** Generic, so that a JDK proxy reaches the locked methods through bridges. */
public interface GenericService<K> {
  void transactional(K id, Work work) throws Exception;

  void plain(K id, Work work) throws Exception;
}
