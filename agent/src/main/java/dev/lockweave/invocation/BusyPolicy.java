package dev.lockweave.invocation;

import dev.lockweave.expression.BoundExpression;
import dev.lockweave.expression.MethodSignature;
import dev.lockweave.host.Log;
import dev.lockweave.host.LogThrottle;
import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.rules.OnBusy;
import dev.lockweave.rules.Rule;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A rule's {@code on-busy}, fitted to one method. */
public final class BusyPolicy {
  private final Rule rule;
  private final TargetMethod target;
  private final @Nullable BoundExpression value;
  private final LogThrottle errors = new LogThrottle(Duration.ofMinutes(1));

  BusyPolicy(Rule rule, TargetMethod target, MethodSignature signature) {
    this.rule = rule;
    this.target = target;
    this.value = rule.onBusy.value == null ? null : rule.onBusy.value.bind(signature);
    misfit(rule.onBusy, target).ifPresent(this::report);
  }

  /** Why this answer can never be given from this method, if that shows without a call. */
  public static Optional<String> misfit(OnBusy onBusy, TargetMethod target) {
    try {
      if (onBusy.exception != null) {
        constructor(onBusy.exception, target);
      } else if (onBusy.kind == OnBusy.Kind.SKIP) {
        SubstituteResults.checkHasNothing(target.returnType());
      }
      return Optional.empty();
    } catch (IllegalArgumentException | TypeNotPresentException | LinkageError misfit) {
      return Optional.of(String.valueOf(misfit.getMessage()));
    }
  }

  /** The value to return, unless it throws. An answer that does not fit falls back on throwing. */
  @Nullable Object to(@Nullable Object self, @Nullable Object[] args, Supplier<String> message)
      throws Throwable {
    Throwable own = null;
    try {
      if (value != null) {
        return SubstituteResults.fit(value.value(self, args), target.returnType());
      }
      if (rule.onBusy.kind == OnBusy.Kind.SKIP) {
        return SubstituteResults.nothing(target.returnType());
      }
      if (rule.onBusy.exception != null) {
        Constructor<?> constructor =
            ReflectiveAccess.to(constructor(rule.onBusy.exception, target));
        Object[] arguments =
            Arrays.copyOf(new Object[] {message.get()}, constructor.getParameterCount());
        own = (Throwable) constructor.newInstance(arguments);
      }
    } catch (InvocationTargetException misfit) {
      report("its exception's constructor threw " + misfit.getCause());
    } catch (RuntimeException | ReflectiveOperationException | LinkageError misfit) {
      report(String.valueOf(misfit.getMessage()));
    }
    throw own != null ? own : ApiException.BUSY.in(target, message.get(), null);
  }

  private void report(String misfit) {
    errors.log(
        Log::error,
        () ->
            "The on-busy of rule '"
                + rule.name
                + "' does not fit "
                + target
                + ": "
                + misfit
                + ". A busy call throws LockBusyException instead.");
  }

  private static Constructor<?> constructor(String name, TargetMethod target) {
    Class<?> type =
        ApiException.find(name, target)
            .orElseThrow(() -> new IllegalArgumentException("there is no class " + name));
    if (!Throwable.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(name + " is not a concrete exception class");
    }
    Class<?>[][] preferred = {{String.class}, {String.class, Throwable.class}, {}};
    for (Class<?>[] parameters : preferred) {
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        if (Arrays.equals(constructor.getParameterTypes(), parameters)) {
          return constructor;
        }
      }
    }
    throw new IllegalArgumentException(
        name + " has no constructor that takes (String), (String, Throwable) or nothing");
  }
}
