package dev.lockweave.invocation;

import org.jspecify.annotations.Nullable;

/** The rest of a call, to be run later. */
public interface MethodBody {
  @Nullable Object run(@Nullable Object self, @Nullable Object[] args) throws Throwable;
}
