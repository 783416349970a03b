/** Which methods the rules select, worked out from class files alone, without loading a class. */
@NullMarked
package dev.lockweave.instrument.match;

import org.jspecify.annotations.NullMarked;
