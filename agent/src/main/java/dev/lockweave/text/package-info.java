/** Small text utilities: escaping, hashing and spelling hints. */
@NullMarked
package dev.lockweave.text;

import org.jspecify.annotations.NullMarked;
