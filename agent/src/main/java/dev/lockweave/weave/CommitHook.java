package dev.lockweave.weave;

import dev.lockweave.call.Call;
import dev.lockweave.call.Commits;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.select.Hook;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The last moment at which an exception still makes Spring roll a transaction back. */
final class CommitHook implements Hook, Call {
  @Override
  public MethodPattern method() {
    return MethodPattern.parse(
        "org.springframework.transaction.support.TransactionSynchronizationUtils"
            + "#triggerBeforeCommit(boolean)");
  }

  @Override
  public @Nullable Call enter(@Nullable Object self, @Nullable Object[] args) {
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
      Commits.check();
    }
    return result;
  }
}
