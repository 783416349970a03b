/** Finds the open transactions and hears of their end, with one class for each library. */
@NullMarked
package dev.lockweave.transaction;

import org.jspecify.annotations.NullMarked;
