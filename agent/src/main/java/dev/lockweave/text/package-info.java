/** How the agent words things for people. */
@NullMarked
package dev.lockweave.text;

import org.jspecify.annotations.NullMarked;
