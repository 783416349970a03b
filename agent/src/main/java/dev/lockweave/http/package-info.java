/**
 * The HTTP request that a thread is serving: what expressions can read of it, and the answer that a
 * refused call gives it. Servlet containers are reached through hooks and reflection.
 */
@NullMarked
package dev.lockweave.http;

import org.jspecify.annotations.NullMarked;
