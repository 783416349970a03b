/** Starts and stops the agent, and wires its parts together. */
@NullMarked
package dev.lockweave.agent;

import org.jspecify.annotations.NullMarked;
