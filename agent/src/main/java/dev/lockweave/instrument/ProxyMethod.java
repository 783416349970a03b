package dev.lockweave.instrument;

import dev.lockweave.instrument.match.MatchedMethod;
import dev.lockweave.invocation.LockedMethod;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A selected method of a proxy class. What a call of it locks depends on the {@link ProxyKind}. */
final class ProxyMethod {
  private final MatchedMethod selected;

  /** Those of the proxy's interfaces in which the method is selected. */
  private final List<Class<?>> interfaces;

  private final Function<MatchedMethod, @Nullable LockedMethod> binder;
  private final MatchReport report;
  private final ConcurrentMap<ProxyKind, InterceptorChain> byKind = new ConcurrentHashMap<>(2);

  ProxyMethod(
      MatchedMethod selected,
      List<Class<?>> interfaces,
      Function<MatchedMethod, @Nullable LockedMethod> binder,
      MatchReport report) {
    this.selected = selected;
    this.interfaces = interfaces;
    this.binder = binder;
    this.report = report;
  }

  InterceptorChain chainFor(Object proxy) {
    return chainFor(ProxyKind.of(proxy, held -> isOtherImplementation(held, proxy)));
  }

  InterceptorChain chainFor(ProxyKind kind) {
    InterceptorChain known = byKind.get(kind);
    if (known != null) {
      return known;
    }
    InterceptorChain built = build(kind);
    return byKind.computeIfAbsent(kind, absent -> built);
  }

  @SuppressWarnings("ReferenceEquality") // The application's equals must not run.
  private boolean isOtherImplementation(Object held, Object proxy) {
    for (Class<?> type : interfaces) {
      if (!type.isInstance(held)) {
        return false;
      }
    }
    Class<?> type = held.getClass();
    return held != proxy && !LoadedClasses.isJdkOrAgentClass(type.getClassLoader(), type.getName());
  }

  private InterceptorChain build(ProxyKind kind) {
    if (kind == ProxyKind.FORWARDER) {
      return InterceptorChain.EMPTY;
    }
    MatchedMethod locked =
        kind == ProxyKind.IMPLEMENTATION
            ? selected
            : kind == ProxyKind.HTTP_CLIENT ? selected.withoutAnnotations() : null;
    MatchedMethod leftToServer = selected.minus(locked);
    // An HTTP client runs a default method itself, and that body takes the lock.
    if (leftToServer != null && (kind == ProxyKind.REMOTE_STUB || selected.method.isAbstract())) {
      report.addLeftToServer(leftToServer);
    }
    if (locked == null) {
      return InterceptorChain.EMPTY;
    }
    report.addProxyMethod(locked);
    return InterceptorChain.of(binder.apply(locked));
  }
}
