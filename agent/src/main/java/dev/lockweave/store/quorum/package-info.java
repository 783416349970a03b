/** Locks that a majority of independent Redis servers grant: the Redlock algorithm. */
@NullMarked
package dev.lockweave.store.quorum;

import org.jspecify.annotations.NullMarked;
