package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.LockedMethod;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a call of one method passes: its rules' site, then any hooks. */
final class InterceptorChain {
  static final InterceptorChain OPEN = new InterceptorChain(null, Collections.emptyList());

  final @Nullable LockedMethod site;
  private final List<MethodHook> hooks;

  InterceptorChain(@Nullable LockedMethod site, List<MethodHook> hooks) {
    this.site = site;
    this.hooks = hooks;
  }

  @Nullable InterceptedCall enter(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    InterceptedCall call = site == null ? null : site.enter(self, args);
    for (int i = 0; i < hooks.size() && (call == null || !call.skipsBody()); i++) {
      try {
        InterceptedCall inner = hooks.get(i).enter(self, args);
        call = call == null ? inner : inner == null ? call : new Nested(call, inner);
      } catch (Throwable refusal) {
        if (call != null) {
          call.exit(null, refusal);
        }
        throw refusal;
      }
    }
    return call;
  }

  private static final class Nested implements InterceptedCall {
    private final InterceptedCall outer;
    private final InterceptedCall inner;

    Nested(InterceptedCall outer, InterceptedCall inner) {
      this.outer = outer;
      this.inner = inner;
    }

    @Override
    public boolean skipsBody() {
      return inner.skipsBody();
    }

    @Override
    public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown)
        throws Throwable {
      Object answer;
      try {
        answer = inner.exit(result, thrown);
      } catch (Throwable failure) {
        outer.exit(null, failure);
        throw failure;
      }
      return outer.exit(answer, thrown);
    }
  }
}
