/** Records method calls and their SQL. All of it runs on the application's threads. */
@NullMarked
package dev.lockweave.discovery.trace;

import org.jspecify.annotations.NullMarked;
