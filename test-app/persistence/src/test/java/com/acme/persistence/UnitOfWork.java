package com.acme.persistence;

/** An open transaction of some library. */
public interface UnitOfWork extends AutoCloseable {
  long read(long id) throws Exception;

  /** Reads the balance and writes it back, one higher. */
  void deposit(long id) throws Exception;

  /** Sends what the library has yet to write, and then this statement. */
  void execute(String sql) throws Exception;

  void commit() throws Exception;

  void rollback() throws Exception;
}
