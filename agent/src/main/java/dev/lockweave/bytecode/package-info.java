/** Reads an application's bytecode without running it: its classes, and where values come from. */
@NullMarked
package dev.lockweave.bytecode;

import org.jspecify.annotations.NullMarked;
