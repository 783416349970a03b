package dev.lockweave.instrument;

import dev.lockweave.host.Privileged;
import dev.lockweave.host.StackSpaceCheck;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Keeps a class with the {@link InitializerAdvice} from having an instance until the methods that
 * it inherits are woven. That is done once for each class: after that, a change of rules finds it
 * among the loaded classes.
 */
final class FirstInstanceGuard {
  private final LockTransformer transformer;
  private final InheritedMethodWeaver inheritedMethods;
  private final ClassValue<AtomicBoolean> isWoven =
      new ClassValue<AtomicBoolean>() {
        @Override
        protected AtomicBoolean computeValue(Class<?> type) {
          return new AtomicBoolean();
        }
      };

  FirstInstanceGuard(LockTransformer transformer, InheritedMethodWeaver inheritedMethods) {
    this.transformer = transformer;
    this.inheritedMethods = inheritedMethods;
  }

  /** Throws if an inherited method cannot be woven. */
  void beforeFirstInstance(Class<?> type) {
    AtomicBoolean woven = isWoven.get(type);
    if (!woven.get()) {
      StackSpaceCheck.requireForWeaving();
      Privileged.call(
          () -> {
            transformer.plans().forEach(plan -> inheritedMethods.weaveFor(type, plan));
            return null;
          });
      woven.set(true);
    }
  }
}
