package dev.lockweave.weave;

import dev.lockweave.call.Call;
import dev.lockweave.call.Site;
import dev.lockweave.select.Hook;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a call of one method passes: its rules' site, then any hooks. */
final class Gate {
  static final Gate OPEN = new Gate(null, Collections.emptyList());

  final @Nullable Site site;
  private final List<Hook> hooks;

  Gate(@Nullable Site site, List<Hook> hooks) {
    this.site = site;
    this.hooks = hooks;
  }

  @Nullable Call enter(@Nullable Object self, @Nullable Object[] args) throws Throwable {
    Call call = site == null ? null : site.enter(self, args);
    for (int i = 0; i < hooks.size() && (call == null || !call.skipsBody()); i++) {
      try {
        Call inner = hooks.get(i).enter(self, args);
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

  private static final class Nested implements Call {
    private final Call outer;
    private final Call inner;

    Nested(Call outer, Call inner) {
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
