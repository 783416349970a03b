/** Tries rules on an application's classes with the agent's own code, without running it. */
@NullMarked
package dev.lockweave.cli.check;

import org.jspecify.annotations.NullMarked;
