/** What the agent needs from the host JVM: a log, threads, permissions and reflective access. */
@NullMarked
package dev.lockweave.host;

import org.jspecify.annotations.NullMarked;
