/** Puts the parts together, and takes them apart again. */
@NullMarked
package dev.lockweave.agent;

import org.jspecify.annotations.NullMarked;
