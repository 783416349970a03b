package dev.lockweave.instrument;

import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;

/**
 * The code that is copied into each woven method. The call travels from entry to exit in a local
 * variable, so a reload or a detach in between cannot change which locks are released.
 */
@SuppressWarnings({"NullAway", "ReferenceEquality", "UnusedVariable"}) // Assignments are outputs.
final class LockAdvice {
  private LockAdvice() {}

  @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
  static boolean enter(
      @Advice.Origin Class<?> type,
      @Advice.Origin("#t.#m#d") String method,
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments Object[] args,
      @Advice.Local("call") Object call)
      throws Throwable {
    call = LockweaveBridge.enter(type, method, self, args);
    return LockweaveBridge.skipsBody(call);
  }

  @Advice.OnMethodExit(onThrowable = Throwable.class)
  static void exit(
      @Advice.Local("call") Object call,
      @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object result,
      @Advice.Thrown(readOnly = false) Throwable thrown)
      throws Throwable {
    Object returned;
    try {
      returned = result;
    } catch (OutOfMemoryError noRoomToBox) {
      LockweaveBridge.exit(call, null, noRoomToBox);
      throw noRoomToBox;
    }
    Object replacement = LockweaveBridge.exit(call, returned, thrown);
    // The cast is avoided where it can be: the method may have no access to its return type.
    if (replacement != returned) {
      result = replacement;
    }
    if (thrown != null && LockweaveBridge.suppresses(call, thrown)) {
      thrown = null;
    }
  }
}
