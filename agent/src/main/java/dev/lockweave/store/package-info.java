/** Where locks are kept: one narrow interface, and what its implementations share. */
@NullMarked
package dev.lockweave.store;

import org.jspecify.annotations.NullMarked;
