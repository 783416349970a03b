/**
 * One call of a selected method: keys, locks, body, release and policies. Start at {@code
 * LockedCall}.
 */
@NullMarked
package dev.lockweave.invocation;

import org.jspecify.annotations.NullMarked;
