/** What a node reports about itself: its status in the store, and its metrics. */
@NullMarked
package dev.lockweave.monitoring;

import org.jspecify.annotations.NullMarked;
