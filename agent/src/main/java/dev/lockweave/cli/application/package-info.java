/** An application's class files, read from its jars, wars and folders without running it. */
@NullMarked
package dev.lockweave.cli.application;

import org.jspecify.annotations.NullMarked;
