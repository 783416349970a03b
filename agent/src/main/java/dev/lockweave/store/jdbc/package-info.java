/** Locks as rows in PostgreSQL, MySQL or MariaDB. */
@NullMarked
package dev.lockweave.store.jdbc;

import org.jspecify.annotations.NullMarked;
