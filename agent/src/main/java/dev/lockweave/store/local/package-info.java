/** Locks that exclude within one JVM. */
@NullMarked
package dev.lockweave.store.local;

import org.jspecify.annotations.NullMarked;
