package dev.lockweave.instrument;

import dev.lockweave.adoption.AspectBehavior;
import dev.lockweave.adoption.ReplacedAspect;
import dev.lockweave.bytecode.ClassIndex;
import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.instrument.match.ClassFileSource;
import dev.lockweave.invocation.LockedMethod;
import dev.lockweave.rules.AdoptionRule;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Settings;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Intercepts the advice that a rule {@code replaces}, and skips it for calls that the rule locks.
 */
final class AspectHook implements MethodHook {
  private final MethodPattern advice;
  private final InterceptorChains chains;
  private final LogThrottle errors = new LogThrottle(Duration.ofMinutes(1));

  private AspectHook(MethodPattern advice, InterceptorChains chains) {
    this.advice = advice;
    this.chains = chains;
  }

  static List<MethodHook> of(Settings settings, InterceptorChains chains) {
    Map<MethodPattern, MethodHook> hooks = new LinkedHashMap<>();
    for (AdoptionRule adoption : settings.adoptions) {
      if (adoption.replaces != null) {
        hooks.put(adoption.replaces, new AspectHook(adoption.replaces, chains));
      }
    }
    return new ArrayList<>(hooks.values());
  }

  @Override
  public String method() {
    return advice.toString();
  }

  @Override
  public boolean isRequired() {
    return true;
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object aspect, @Nullable Object[] args)
      throws Throwable {
    AspectJoinPoint point = AspectJoinPoint.findIn(args);
    if (point == null) {
      errors.log(
          Log::error,
          () ->
              advice
                  + " cannot be replaced, as it is given no ProceedingJoinPoint or"
                  + " MethodInvocation. It runs as before, and competes with the agent for the"
                  + " lock.");
      return null;
    }
    Object bean = point.bean();
    Method method = point.method();
    if (aspect == null || bean == null || method == null) {
      return null;
    }
    LockedMethod locked = chains.lockedMethodOf(bean, method);
    return locked == null
        ? null
        : locked.enterAtAspect(
            advice,
            () -> inspect(aspect),
            method.getDeclaringClass(),
            bean,
            point.arguments(),
            (self, same) -> point.proceed());
  }

  private AspectBehavior inspect(Object aspect) {
    ClassFileSource files = ClassFileSource.of(aspect.getClass().getClassLoader());
    return ReplacedAspect.inspect(aspect, advice, new ClassIndex(files::read));
  }
}
