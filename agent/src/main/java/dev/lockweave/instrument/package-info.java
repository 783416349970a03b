/** Weaves calls to the agent into selected methods, and routes each call to its rules and hooks. */
@NullMarked
package dev.lockweave.instrument;

import org.jspecify.annotations.NullMarked;
