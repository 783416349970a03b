package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.CommitGuard;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The last moment at which an exception still makes Spring roll a transaction back. */
final class CommitHook implements MethodHook, InterceptedCall {
  @Override
  public String method() {
    return "org.springframework.transaction.support.TransactionSynchronizationUtils"
        + "#triggerBeforeCommit(boolean)";
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) {
    boolean readOnly = Objects.equals(args[0], true);
    return readOnly ? null : this;
  }

  @Override
  public boolean skipsBody() {
    return false;
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    if (thrown == null) {
      CommitGuard.check();
    }
    return result;
  }
}
