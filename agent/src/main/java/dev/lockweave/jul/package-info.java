/**
 * Stands in for {@code java.util.logging} inside MVEL. The build rewrites MVEL's references to that
 * package to this one, whose name has the same length. Scripts are compiled before {@code main},
 * and starting the JDK's logging that early breaks servers that install their own {@code
 * LogManager}.
 */
@NullMarked
package dev.lockweave.jul;

import org.jspecify.annotations.NullMarked;
