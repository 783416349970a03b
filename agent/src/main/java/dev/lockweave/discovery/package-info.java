/** Watches the SQL of a running JVM, and reports the methods that would race on two nodes. */
@NullMarked
package dev.lockweave.discovery;

import org.jspecify.annotations.NullMarked;
