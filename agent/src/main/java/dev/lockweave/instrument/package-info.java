/** Puts the calls to the agent into selected methods, and leads each call to its site. */
@NullMarked
package dev.lockweave.instrument;

import org.jspecify.annotations.NullMarked;
