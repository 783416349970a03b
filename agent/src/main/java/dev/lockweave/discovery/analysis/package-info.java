/** Finds races in recorded traces, and works out the rule for each. */
@NullMarked
package dev.lockweave.discovery.analysis;

import org.jspecify.annotations.NullMarked;
