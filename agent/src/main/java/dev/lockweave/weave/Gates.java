package dev.lockweave.weave;

import dev.lockweave.call.Site;
import dev.lockweave.call.Sites;
import dev.lockweave.call.Target;
import dev.lockweave.select.Declaration;
import dev.lockweave.select.Hook;
import dev.lockweave.select.Reason;
import dev.lockweave.select.Selected;
import dev.lockweave.select.Selection;
import dev.lockweave.select.Selector;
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
public final class Gates {
  private final Function<Class<?>, Selector> selectors;
  private final Sites sites;
  private final Set<Class<?>> receivers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  /** By {@link Declaration#id}, or by {@link Method}. */
  private final ClassValue<ConcurrentMap<Object, Gate>> byReceiver =
      new ClassValue<ConcurrentMap<Object, Gate>>() {
        @Override
        protected ConcurrentMap<Object, Gate> computeValue(Class<?> receiver) {
          receivers.add(receiver);
          return new ConcurrentHashMap<>(4);
        }
      };

  Gates(Function<Class<?>, Selector> selectors, Sites sites) {
    this.selectors = selectors;
    this.sites = sites;
  }

  /**
   * The site that a call of {@code method} on an instance of {@code target} will meet in the woven
   * implementation, or null if no rule selects that. The method may be an interface's or a bridge.
   */
  public @Nullable Site site(Class<?> target, Method method) {
    Gate gate = byReceiver.get(target).get(method);
    return (gate != null ? gate : keep(target, method, implementation(target, method))).site;
  }

  Gate of(Class<?> owner, String id, Class<?> receiver) {
    Gate gate = byReceiver.get(receiver).get(id);
    return gate != null ? gate : keep(receiver, id, build(owner, id, receiver));
  }

  private Gate keep(Class<?> receiver, Object key, Gate built) {
    Gate earlier = byReceiver.get(receiver).putIfAbsent(key, built);
    return earlier != null ? earlier : built;
  }

  private Gate build(Class<?> owner, String id, Class<?> receiver) {
    Selected selected = selection(owner).method(id);
    boolean borrowed = false;
    for (Class<?> type : lineage(receiver)) {
      Selected more = type == owner ? null : selection(type).method(id);
      if (more != null) {
        selected = selected == null ? more : selected.plus(more);
        borrowed = true;
      }
    }
    if (!borrowed && receiver != owner) {
      return of(owner, id, owner);
    }
    return selected == null ? Gate.OPEN : gate(owner, selected);
  }

  private Gate gate(Class<?> owner, Selected selected) {
    List<Hook> hooks = new ArrayList<>();
    boolean locks = false;
    for (Reason reason : selected.reasons()) {
      if (reason.hook != null) {
        hooks.add(reason.hook);
      } else {
        locks |= reason.isActive();
      }
    }
    Declaration method = selected.method;
    Target target = new Target(owner, method.name, method.descriptor, method.isStatic());
    return new Gate(locks ? sites.of(target, selected.matches()) : null, hooks);
  }

  private Gate implementation(Class<?> target, Method called) {
    Set<Class<?>> lineage = lineage(target);
    if (lineage.stream().allMatch(type -> selection(type).methods().isEmpty())) {
      return Gate.OPEN;
    }
    Class<?> real = target;
    while (real.getSuperclass() != null && Domains.isProxy(real)) {
      real = real.getSuperclass();
    }
    String descriptor =
        MethodType.methodType(called.getReturnType(), called.getParameterTypes())
            .toMethodDescriptorString();
    Declaration runs =
        selectors.apply(real).implementation(real.getName(), called.getName(), descriptor);
    for (Class<?> type : lineage) {
      if (runs != null && type.getName().equals(runs.owner)) {
        return of(type, runs.id, target);
      }
    }
    return Gate.OPEN;
  }

  private Selection selection(Class<?> type) {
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
