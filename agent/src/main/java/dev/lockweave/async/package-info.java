/** Follows work that goes on after its method has returned: futures and publishers. */
@NullMarked
package dev.lockweave.async;

import org.jspecify.annotations.NullMarked;
