/** When a call's work ends: futures, publishers and transactions, reached by reflection alone. */
@NullMarked
package dev.lockweave.scope;

import org.jspecify.annotations.NullMarked;
