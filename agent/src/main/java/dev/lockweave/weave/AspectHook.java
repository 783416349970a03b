package dev.lockweave.weave;

import dev.lockweave.call.Call;
import dev.lockweave.call.Site;
import dev.lockweave.host.Log;
import dev.lockweave.host.Throttle;
import dev.lockweave.rules.Adoption;
import dev.lockweave.rules.MethodPattern;
import dev.lockweave.rules.Settings;
import dev.lockweave.scope.JoinPoint;
import dev.lockweave.select.Hook;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands at the advice that a rule {@code replaces}, and takes the enforced calls past it. */
final class AspectHook implements Hook {
  private final MethodPattern advice;
  private final Gates gates;
  private final Throttle errors = new Throttle(Duration.ofMinutes(1));

  private AspectHook(MethodPattern advice, Gates gates) {
    this.advice = advice;
    this.gates = gates;
  }

  static List<Hook> of(Settings settings, Gates gates) {
    Map<MethodPattern, Hook> hooks = new LinkedHashMap<>();
    for (Adoption adoption : settings.adoptions) {
      if (adoption.replaces != null) {
        hooks.put(adoption.replaces, new AspectHook(adoption.replaces, gates));
      }
    }
    return new ArrayList<>(hooks.values());
  }

  @Override
  public MethodPattern method() {
    return advice;
  }

  @Override
  public boolean isRequired() {
    return true;
  }

  @Override
  public @Nullable Call enter(@Nullable Object aspect, @Nullable Object[] args) throws Throwable {
    JoinPoint point = JoinPoint.among(args);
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
    if (bean == null || method == null) {
      return null;
    }
    Site site = gates.site(bean.getClass(), method);
    return site == null
        ? null
        : site.replace(advice, bean, point.arguments(), (self, same) -> point.proceed());
  }
}
