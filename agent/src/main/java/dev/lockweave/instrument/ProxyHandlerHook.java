package dev.lockweave.instrument;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.invocation.LockedMethod;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Locks the calls of a {@link ProxyLibrary}'s proxies, where they reach its handler. */
final class ProxyHandlerHook implements MethodHook {
  private static final Object[] NO_ARGUMENTS = {};

  private final ProxyLibrary library;
  private final String handlerClass;
  private final InterceptorChains chains;

  private ProxyHandlerHook(ProxyLibrary library, String handlerClass, InterceptorChains chains) {
    this.library = library;
    this.handlerClass = handlerClass;
    this.chains = chains;
  }

  static List<MethodHook> all(InterceptorChains chains) {
    List<MethodHook> hooks = new ArrayList<>();
    for (ProxyLibrary library : ProxyLibrary.values()) {
      for (String handlerClass : library.handlerClasses) {
        hooks.add(new ProxyHandlerHook(library, handlerClass, chains));
      }
    }
    return hooks;
  }

  @Override
  public String method() {
    return handlerClass + "#invoke(Object, Method, Object[])";
  }

  @Override
  public @Nullable InterceptedCall enter(@Nullable Object handler, @Nullable Object[] args)
      throws Throwable {
    Object proxy = args[0];
    Method method = (Method) args[1];
    LockedMethod locked =
        proxy == null || method == null
            ? null
            : chains.lockedProxyMethod(library, proxy.getClass(), method);
    Object[] arguments = (Object[]) args[2];
    return locked == null
        ? null
        : locked.enter(proxy, arguments == null ? NO_ARGUMENTS : arguments);
  }
}
