/**
 * Finds the transactions that a locked call works in, tells when they end, and keeps the call from
 * working on what was read before its lock.
 *
 * <p>Each library has a class of its own. To add one that can be asked for the current transaction,
 * as Spring and JTA can, implement {@link Transaction} and add a row to {@link TransactionSources}.
 * To add one that has to be watched, as JDBC and the ORMs are, extend {@link LocalTransaction} or
 * {@link OrmSession} and name the library's methods in {@link LibraryHooks}.
 */
@NullMarked
package dev.lockweave.transaction;

import org.jspecify.annotations.NullMarked;
