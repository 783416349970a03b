/** The commands of {@code java -jar lockweave-agent.jar}. */
@NullMarked
package dev.lockweave.cli;

import org.jspecify.annotations.NullMarked;
