/** Turns values into key text that is the same on every node and in every release. */
@NullMarked
package dev.lockweave.key;

import org.jspecify.annotations.NullMarked;
