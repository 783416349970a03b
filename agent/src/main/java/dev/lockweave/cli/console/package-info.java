/** The console's page and the server behind it. */
@NullMarked
package dev.lockweave.cli.console;

import org.jspecify.annotations.NullMarked;
