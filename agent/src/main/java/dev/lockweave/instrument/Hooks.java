package dev.lockweave.instrument;

import dev.lockweave.instrument.match.MethodHook;
import dev.lockweave.rules.Settings;
import java.util.ArrayList;
import java.util.List;

/** The methods of libraries and applications that the agent advises beside the rules' own. */
final class Hooks {
  private Hooks() {}

  /** Called for each set of rules, at the start and at each reload. */
  static List<MethodHook> of(Settings settings, InterceptorChains gates) {
    List<MethodHook> hooks = new ArrayList<>();
    hooks.addAll(AspectHook.of(settings, gates));
    hooks.add(new TransactionHook(gates));
    hooks.add(new CommitHook());
    return hooks;
  }
}
