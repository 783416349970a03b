/** The annotations that select methods, and the exceptions that a locked call can throw. */
@NullMarked
package dev.lockweave;

import org.jspecify.annotations.NullMarked;
