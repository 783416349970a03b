/** The counters that calls update. The monitoring package publishes them. */
@NullMarked
package dev.lockweave.metrics;

import org.jspecify.annotations.NullMarked;
