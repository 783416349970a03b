/** Which methods the rules select, worked out from class files alone, without loading a class. */
@NullMarked
package dev.lockweave.select;

import org.jspecify.annotations.NullMarked;
