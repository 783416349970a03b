/** Finds in class files what guards an application on one node, and drafts rules for several. */
@NullMarked
package dev.lockweave.cli.scan;

import org.jspecify.annotations.NullMarked;
