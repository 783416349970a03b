/** The nodes and locks of a store, as any node or command can read them. */
@NullMarked
package dev.lockweave.monitoring.fleet;

import org.jspecify.annotations.NullMarked;
