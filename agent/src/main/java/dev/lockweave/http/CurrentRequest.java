package dev.lockweave.http;

import dev.lockweave.text.Sha256;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code http} stands for in an expression. A credential is given only as its SHA-256, so that
 * no key, log line or stored record can hold one.
 */
public final class CurrentRequest {
  private static final Pattern CREDENTIAL_HEADER =
      Pattern.compile("(?i)\\s*((proxy-)?authorization|cookie)\\s*");

  private final ServletObject request;

  private CurrentRequest(ServletObject request) {
    this.request = request;
  }

  /** The request that this thread is serving, or null. */
  public static @Nullable CurrentRequest find() {
    ServletExchange exchange = ServletExchange.current();
    return exchange == null ? null : new CurrentRequest(exchange.request());
  }

  public @Nullable String header(String name) {
    String value = request.text("getHeader", name);
    return CREDENTIAL_HEADER.matcher(name).matches() ? hash(value) : value;
  }

  public @Nullable String param(String name) {
    return request.text("getParameter", name);
  }

  public @Nullable String cookie(String name) {
    Object[] cookies = (Object[]) request.call("getCookies");
    for (int i = 0; cookies != null && i < cookies.length; i++) {
      ServletObject cookie = new ServletObject(cookies[i]);
      if (name.equals(cookie.text("getName"))) {
        return hash(cookie.text("getValue"));
      }
    }
    return null;
  }

  public @Nullable String getMethod() {
    return request.text("getMethod");
  }

  /** Not the request's URI, which is not decoded and may hold a session id after a semicolon. */
  public String getPath() {
    // The request's own context path is spelt as the client spelt it.
    ServletObject context =
        new ServletObject(Objects.requireNonNull(request.call("getServletContext")));
    return Objects.toString(context.text("getContextPath"), "")
        + Objects.toString(request.text("getServletPath"), "")
        + Objects.toString(request.text("getPathInfo"), "");
  }

  public @Nullable String getUser() {
    return request.text("getRemoteUser");
  }

  public @Nullable String getSession() {
    Object session = request.call("getSession", false);
    return session == null ? null : hash(new ServletObject(session).text("getId"));
  }

  private static @Nullable String hash(@Nullable String credential) {
    return credential == null ? null : Sha256.of(credential);
  }
}
