/**
 * Decides whether the aspect that a rule {@code replaces} can be skipped, which it can only if it
 * does nothing but lock. The agent, {@code check} and {@code scan} all decide it here.
 */
@NullMarked
package dev.lockweave.adoption;

import org.jspecify.annotations.NullMarked;
