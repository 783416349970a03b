package dev.lockweave.instrument;

import dev.lockweave.async.StageRecorder;
import dev.lockweave.instrument.match.ClassDeclaration;
import dev.lockweave.instrument.match.MethodDeclaration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;

/** The code that is copied into {@link CompletableFuture} for {@link StageRecorder}. */
@SuppressWarnings({"NullAway", "UnusedVariable"}) // Assignments are outputs.
final class CompletableFutureAdvice {
  /** The public methods that make a future from others or from an action, or set a time-out. */
  private static final Pattern RECORDED =
      Pattern.compile(
          ".*Future\\.((then|handle|whenComplete|exceptionally|applyTo|acceptEither|runAfter)\\w*"
              + "|(supply|run|complete)Async|a(ll|ny)Of|copy|(or|completeOn)Timeout)"
              + "\\(.*\\)Ljava/util/concurrent/CompletableFuture;"
              + "|.*(Future\\.minimalCompletionStage|MinimalStage\\.toCompletableFuture)\\(.*");

  private CompletableFutureAdvice() {}

  static byte[] weave(byte[] classFile) {
    Advice advice = Advice.to(CompletableFutureAdvice.class);
    Map<String, Advice> byMethod = new HashMap<>();
    for (MethodDeclaration method : ClassDeclaration.read(classFile).methods) {
      if (RECORDED.matcher(method.id).matches()) {
        byMethod.put(method.id, advice);
      }
    }
    return AdviceWeaver.weave(classFile, byMethod);
  }

  /** Byte Buddy makes the array only where it is read, so other threads allocate nothing. */
  @Advice.OnMethodEnter
  static Object enter(
      @Advice.Origin("#m#d") String method,
      @Advice.This(optional = true) Object self,
      @Advice.AllArguments(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object[] args)
      throws Throwable {
    if (!LockweaveBridge.recordsStages()) {
      return null;
    }
    Object[] changed = args;
    Object call = LockweaveBridge.enter(CompletableFuture.class, method, self, changed);
    args = changed;
    return call;
  }

  @Advice.OnMethodExit
  static void exit(@Advice.Enter Object call, @Advice.Return Object result) throws Throwable {
    LockweaveBridge.exit(call, result, null);
  }
}
