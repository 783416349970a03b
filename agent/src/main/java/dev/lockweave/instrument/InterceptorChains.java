package dev.lockweave.instrument;

import dev.lockweave.hook.MethodHook;
import dev.lockweave.instrument.match.ClassMatch;
import dev.lockweave.instrument.match.MatchReason;
import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.instrument.match.MethodDeclaration;
import dev.lockweave.instrument.match.MethodMatcher;
import dev.lockweave.invocation.LockedMethod;
import dev.lockweave.invocation.LockedMethodFactory;
import dev.lockweave.invocation.TargetMethod;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The gate of each method under one plan. Gates are kept with the receiver's class, so they pin no
 * class loader, and an inherited method can be selected for one subclass and not for another.
 */
public final class InterceptorChains {
  private final Function<Class<?>, MethodMatcher> selectors;
  private final LockedMethodFactory sites;
  private final Set<Class<?>> receivers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** By {@link MethodDeclaration#id}, or by {@link Method}. */
  private final ClassValue<ConcurrentMap<Object, InterceptorChain>> byReceiver =
      new ClassValue<ConcurrentMap<Object, InterceptorChain>>() {
        @Override
        protected ConcurrentMap<Object, InterceptorChain> computeValue(Class<?> receiver) {
          receivers.add(receiver);
          return new ConcurrentHashMap<>(4);
        }
      };

  InterceptorChains(Function<Class<?>, MethodMatcher> selectors, LockedMethodFactory sites) {
    this.selectors = selectors;
    this.sites = sites;
  }

  /**
   * The site that a call of {@code method} on an instance of {@code target} will meet in the woven
   * implementation, or null if no rule selects that. The method may be an interface's or a bridge.
   */
  public @Nullable LockedMethod lockedMethod(Class<?> target, Method method) {
    InterceptorChain gate = byReceiver.get(target).get(method);
    return (gate != null ? gate : keep(target, method, implementation(target, method))).site;
  }

  InterceptorChain of(Class<?> owner, String id, Class<?> receiver) {
    InterceptorChain gate = byReceiver.get(receiver).get(id);
    return gate != null ? gate : keep(receiver, id, build(owner, id, receiver));
  }

  private InterceptorChain keep(Class<?> receiver, Object key, InterceptorChain built) {
    InterceptorChain earlier = byReceiver.get(receiver).putIfAbsent(key, built);
    return earlier != null ? earlier : built;
  }

  private InterceptorChain build(Class<?> owner, String id, Class<?> receiver) {
    MatchedMethod selected = selection(owner).method(id);
    boolean borrowed = false;
    for (Class<?> type : lineage(receiver)) {
      MatchedMethod more = type == owner ? null : selection(type).method(id);
      if (more != null) {
        selected = selected == null ? more : selected.plus(more);
        borrowed = true;
      }
    }
    if (!borrowed && receiver != owner) {
      return of(owner, id, owner);
    }
    return selected == null ? InterceptorChain.OPEN : gate(owner, selected);
  }

  private InterceptorChain gate(Class<?> owner, MatchedMethod selected) {
    List<MethodHook> hooks = new ArrayList<>();
    boolean locks = false;
    for (MatchReason reason : selected.reasons()) {
      if (reason.hook != null) {
        hooks.add(reason.hook);
      } else {
        locks |= reason.isActive();
      }
    }
    MethodDeclaration method = selected.method;
    TargetMethod target =
        new TargetMethod(owner, method.name, method.descriptor, method.isStatic());
    return new InterceptorChain(locks ? sites.of(target, selected.matches()) : null, hooks);
  }

  private InterceptorChain implementation(Class<?> target, Method called) {
    Set<Class<?>> lineage = lineage(target);
    if (lineage.stream().allMatch(type -> selection(type).methods().isEmpty())) {
      return InterceptorChain.OPEN;
    }
    Class<?> real = target;
    while (real.getSuperclass() != null && LoaderRegistry.isProxy(real)) {
      real = real.getSuperclass();
    }
    String descriptor =
        MethodType.methodType(called.getReturnType(), called.getParameterTypes())
            .toMethodDescriptorString();
    MethodDeclaration runs =
        selectors.apply(real).implementation(real.getName(), called.getName(), descriptor);
    for (Class<?> type : lineage) {
      if (runs != null && type.getName().equals(runs.owner)) {
        return of(type, runs.id, target);
      }
    }
    return InterceptorChain.OPEN;
  }

  private ClassMatch selection(Class<?> type) {
    return selectors.apply(type).select(type.getName());
  }

  private static Set<Class<?>> lineage(Class<?> type) {
    Set<Class<?>> lineage = new LinkedHashSet<>();
    if (type.getSuperclass() != null) {
      lineage.addAll(lineage(type.getSuperclass()));
    }
    for (Class<?> implemented : type.getInterfaces()) {
      lineage.addAll(lineage(implemented));
    }
    lineage.add(type);
    return lineage;
  }

  /** A class holds its values strongly, and a hook may lead from them back to the key. */
  void clear() {
    new ArrayList<>(receivers).forEach(byReceiver::remove);
  }
}
