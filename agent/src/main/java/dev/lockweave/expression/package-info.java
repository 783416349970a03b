/** The expression language of the rules: parses, checks and evaluates it for each call. */
@NullMarked
package dev.lockweave.expression;

import org.jspecify.annotations.NullMarked;
