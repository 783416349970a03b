/**
 * Finds the transactions that a locked call works in, tells when they end, and keeps the call from
 * working on what was read before its lock.
 *
 * <p>Each library has classes of its own. One that writes straight through JDBC needs none, unless
 * it caches reads, as {@link MyBatisSession} shows. For one that can be asked for the current
 * transaction, as Spring and JTA can, implement {@link Transaction} and {@link TransactionSource},
 * and add a row to {@link TransactionSources}. For one that has to be watched, follow {@link
 * OrmTransaction} (when the work ends) or {@link HibernateSession} (what may be stale). The methods
 * that it hooks go into an enum like {@link OrmHook}, which {@link LibraryHooks} lists.
 */
@NullMarked
package dev.lockweave.transaction;

import org.jspecify.annotations.NullMarked;
