/** Turns a rules file, and the agent's two annotations, into immutable, validated rules. */
@NullMarked
package dev.lockweave.rules;

import org.jspecify.annotations.NullMarked;
