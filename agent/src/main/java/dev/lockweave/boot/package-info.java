/** The only classes that the application can see: the entry points, and the loader of the rest. */
@NullMarked
package dev.lockweave.boot;

import org.jspecify.annotations.NullMarked;
