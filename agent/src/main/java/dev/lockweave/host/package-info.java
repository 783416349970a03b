/** The agent's manners in someone else's JVM: its log, its threads and its access to classes. */
@NullMarked
package dev.lockweave.host;

import org.jspecify.annotations.NullMarked;
