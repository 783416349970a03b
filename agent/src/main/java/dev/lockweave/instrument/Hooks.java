package dev.lockweave.instrument;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.AsyncHooks;
import dev.lockweave.rules.Settings;
import dev.lockweave.transaction.LibraryHooks;
import java.util.ArrayList;
import java.util.List;

/** Lists the hooks that are woven together with the rules. */
final class Hooks {
  private Hooks() {}

  /** Called for each set of rules, at the start and at each reload. */
  static List<MethodHook> of(Settings settings, InterceptorChains chains) {
    List<MethodHook> hooks = new ArrayList<>();
    hooks.addAll(AspectHook.of(settings, chains));
    hooks.add(new SpringInterceptorHook(chains));
    hooks.add(new HystrixFeignHook(chains));
    hooks.addAll(AsyncHooks.all());
    hooks.addAll(LibraryHooks.all());
    return hooks;
  }
}
