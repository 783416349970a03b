/** A rule bound to a method, and one call's way through it. */
@NullMarked
package dev.lockweave.invocation;

import org.jspecify.annotations.NullMarked;
