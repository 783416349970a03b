/** Lets any package run code around a method of a library. It depends on no other package. */
@NullMarked
package dev.lockweave.hook;

import org.jspecify.annotations.NullMarked;
