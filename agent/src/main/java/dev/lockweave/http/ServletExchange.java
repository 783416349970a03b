package dev.lockweave.http;

import dev.lockweave.hook.InterceptedCall;
import org.jspecify.annotations.Nullable;

/**
 * One pass of a request through a filter chain or a servlet. Passes nest, since each filter calls
 * the rest of the chain, possibly with wrappers around the request and the response.
 */
final class ServletExchange implements InterceptedCall {
  private static final ThreadLocal<ServletExchange> INNERMOST = new ThreadLocal<>();

  /** Kept in the request, so that a later asynchronous dispatch sees it too. */
  private static final String ANSWERED_ATTRIBUTE = "dev.lockweave.answered";

  private final @Nullable ServletExchange enclosing;
  private final ServletObject request;
  private final ServletObject response;

  private ServletExchange(
      @Nullable ServletExchange enclosing, ServletObject request, ServletObject response) {
    this.enclosing = enclosing;
    this.request = request;
    this.response = response;
  }

  /** The hook for a method whose arguments are a request and a response. */
  static @Nullable ServletExchange enter(@Nullable Object[] args) {
    if (args[0] == null || args[1] == null) {
      return null;
    }
    ServletExchange exchange =
        new ServletExchange(
            INNERMOST.get(), new ServletObject(args[0]), new ServletObject(args[1]));
    INNERMOST.set(exchange);
    return exchange;
  }

  /** Null unless this thread is serving an HTTP request. */
  static @Nullable ServletExchange current() {
    ServletExchange exchange = INNERMOST.get();
    return exchange != null && exchange.request.hasMethod("getRequestURI") ? exchange : null;
  }

  static boolean isCurrentAnswered() {
    ServletExchange exchange = current();
    return exchange != null && exchange.isAnswered();
  }

  /** The request as the application sees it, with what filters have added, such as the user. */
  ServletObject request() {
    return request;
  }

  /**
   * The container's own response. A filter's wrapper might buffer an answer and then replace it.
   */
  ServletObject containerResponse() {
    return outermost().response;
  }

  boolean isAnswered() {
    return outermost().request.call("getAttribute", ANSWERED_ATTRIBUTE) != null;
  }

  void markAnswered() {
    outermost().request.call("setAttribute", ANSWERED_ATTRIBUTE, true);
  }

  private ServletExchange outermost() {
    return enclosing == null ? this : enclosing.outermost();
  }

  @Override
  public @Nullable Object exit(@Nullable Object result, @Nullable Throwable thrown) {
    if (enclosing == null) {
      INNERMOST.remove();
    } else {
      INNERMOST.set(enclosing);
    }
    return result;
  }

  /**
   * The exception of an answered request passes through every filter, so that their transactions
   * roll back, and ends just before the container would log it.
   */
  @Override
  public boolean suppresses(Throwable thrown) {
    return enclosing == null && thrown instanceof Exception && isAnswered();
  }
}
