package dev.lockweave.http;

import dev.lockweave.key.KeyException;
import dev.lockweave.text.Sha256;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.Arrays;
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
  private static final Pattern FORM_TYPE =
      Pattern.compile("(?i)\\s*(application/x-www-form-urlencoded|multipart/form-data)");
  private static final Pattern CONTAINER_CLASS =
      Pattern.compile(
          "(javax|jakarta|org\\.apache|org\\.eclipse\\.jetty|io\\.undertow)(\\.\\w+)?\\.(servlet|catalina)\\..*");

  private final ServletObject request;

  private CurrentRequest(ServletObject request) {
    this.request = request;
  }

  /**
   * The request that this thread is serving, or null if it serves none.
   *
   * @throws KeyException if it serves one that the agent has not seen begin
   */
  public static @Nullable CurrentRequest find() {
    ServletExchange exchange = ServletExchange.current();
    if (exchange != null) {
      return new CurrentRequest(exchange.request());
    } else if (Arrays.stream(new Throwable().getStackTrace()).anyMatch(CurrentRequest::isServing)) {
      // A null would give the call another key than the request's, or let it pass a 'when'.
      throw new KeyException("this request began before the agent was following requests");
    }
    return null;
  }

  private static boolean isServing(StackTraceElement frame) {
    String method = frame.getMethodName();
    return (method.equals("service") || method.equals("doFilter"))
        && CONTAINER_CLASS.matcher(frame.getClassName()).matches();
  }

  public @Nullable String header(String name) {
    String value = request.text("getHeader", name);
    return CREDENTIAL_HEADER.matcher(name).matches() ? hash(value) : value;
  }

  public @Nullable String param(String name) {
    // The container would read a posted form even for a parameter of the query, which comes first.
    String inQuery = postsForm() ? queryParam(name) : null;
    return inQuery != null
        ? inQuery
        : (String) PostedForm.keepWhile(() -> request.text("getParameter", name));
  }

  private boolean postsForm() {
    return FORM_TYPE.matcher(String.valueOf(request.text("getContentType"))).lookingAt();
  }

  private @Nullable String queryParam(String name) {
    for (String pair : Objects.toString(request.text("getQueryString"), "").split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      try {
        if (URLDecoder.decode(nameAndValue[0], "UTF-8").equals(name)) {
          return nameAndValue.length == 1 ? "" : URLDecoder.decode(nameAndValue[1], "UTF-8");
        }
      } catch (UnsupportedEncodingException | IllegalArgumentException malformed) {
        // The container decides what a malformed query means.
        return null;
      }
    }
    return null;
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
