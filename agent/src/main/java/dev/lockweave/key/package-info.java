/** Turns a call's arguments into the keys of its locks. */
@NullMarked
package dev.lockweave.key;

import org.jspecify.annotations.NullMarked;
