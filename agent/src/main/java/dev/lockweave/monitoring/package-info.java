/** What a node tells of itself: its status in the store, and its metrics. */
@NullMarked
package dev.lockweave.monitoring;

import org.jspecify.annotations.NullMarked;
