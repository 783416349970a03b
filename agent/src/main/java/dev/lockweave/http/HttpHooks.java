package dev.lockweave.http;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The library methods that are woven once a rule uses {@code http} or answers with a status. */
public final class HttpHooks {
  private HttpHooks() {}

  public static List<MethodHook> all() {
    List<MethodHook> hooks = new ArrayList<>(PostedForm.hooks());
    for (String edition : Arrays.asList("javax", "jakarta")) {
      for (String method : Arrays.asList("FilterChain#doFilter", "Servlet#service")) {
        hooks.add(
            MethodHook.of(
                edition + ".servlet." + method + "(ServletRequest, ServletResponse)",
                (self, args) -> ServletExchange.enter(args)));
      }
      // A mapper that returns null gives an empty response, which the container then ignores.
      hooks.add(skipOnceAnswered(edition + ".ws.rs.ext.ExceptionMapper#toResponse"));
    }
    hooks.add(
        MethodHook.of(
            "org.springframework.web.servlet.DispatcherServlet#processHandlerException",
            (self, args) -> rethrowOnceAnswered(args[args.length - 1])));
    hooks.add(skipOnceAnswered("org.jboss.as.ejb3.logging.EjbLogger#invocationFailed"));
    return hooks;
  }

  /** For a method that would log the refusal, or would try to write a second response. */
  private static MethodHook skipOnceAnswered(String method) {
    return MethodHook.of(
        method,
        (self, args) ->
            ServletExchange.isCurrentAnswered() ? InterceptedCall.skipping(null) : null);
  }

  /** Bypasses the application's exception handlers, while its filters still see a failure. */
  private static @Nullable InterceptedCall rethrowOnceAnswered(@Nullable Object failure)
      throws Throwable {
    if (failure instanceof Throwable && ServletExchange.isCurrentAnswered()) {
      throw (Throwable) failure;
    }
    return null;
  }
}
