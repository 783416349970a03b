/** Weaves the recording into JDBC classes, and into the methods that lead to them. */
@NullMarked
package dev.lockweave.discovery.weaving;

import org.jspecify.annotations.NullMarked;
