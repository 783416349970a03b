package dev.lockweave.invocation;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where a call's receiver and arguments, as the source code has them, are among those of the woven
 * method. They differ where a compiler adds parameters, such as a lambda's captured values.
 */
public final class ArgumentLayout {
  /** Where the object is that expressions know as {@code this}. */
  public enum Receiver {
    THIS,
    FIRST_ARGUMENT,
    NONE
  }

  /** The name that goes into a digest, which must be equal in all implementations of a method. */
  public final String methodName;

  public final int first;
  public final int count;
  public final Receiver receiver;

  public ArgumentLayout(String methodName, int first, int count, Receiver receiver) {
    this.methodName = methodName;
    this.first = first;
    this.count = count;
    this.receiver = receiver;
  }

  /** The same call, made to a static method that takes the receiver as its first parameter. */
  public ArgumentLayout withReceiverFirst() {
    Receiver moved = receiver == Receiver.THIS ? Receiver.FIRST_ARGUMENT : receiver;
    return new ArgumentLayout(methodName, first + 1, count, moved);
  }

  public boolean hasReceiver() {
    return receiver != Receiver.NONE;
  }

  @Nullable Object self(@Nullable Object self, @Nullable Object[] args) {
    return receiver == Receiver.THIS ? self : receiver == Receiver.NONE ? null : args[0];
  }

  @Nullable Object[] arguments(@Nullable Object[] args) {
    return count == args.length ? args : Arrays.copyOfRange(args, first, first + count);
  }
}
