/** What a SQL statement reads and writes, whatever its values. */
@NullMarked
package dev.lockweave.discovery.sql;

import org.jspecify.annotations.NullMarked;
