package dev.lockweave.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonWriter;
import dev.lockweave.host.Log;
import dev.lockweave.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request whose call was refused, as {@code application/problem+json}. It is sent
 * before the call throws, so no exception handler of the application's can replace it.
 */
public final class ProblemResponse {
  /** The default messages name no key, host or thread, since any client may read them. */
  private static final String BUSY =
      "The same request is being processed, or just was. Try again later.";

  private static final String UNAVAILABLE = "The request cannot be processed now. Try again later.";

  /** Headers that describe the response which the application was going to send. */
  private static final Pattern BODY_HEADER =
      Pattern.compile(
          "(?i)content-(type|length|encoding|language|disposition|range|location)|transfer-encoding|etag|last-modified|expires|location");

  private final int status;
  private final String detail;
  private final long retryAfterMillis;

  private ProblemResponse(int status, String detail, long retryAfterMillis) {
    this.status = status;
    this.detail = detail;
    this.retryAfterMillis = retryAfterMillis;
  }

  /** {@code retryAfterMillis} is negative if it is not known. */
  public static ProblemResponse busy(int status, @Nullable String message, long retryAfterMillis) {
    return new ProblemResponse(status, message == null ? BUSY : message, retryAfterMillis);
  }

  public static ProblemResponse unavailable() {
    return new ProblemResponse(503, UNAVAILABLE, -1);
  }

  /**
   * Answers this thread's request, unless there is none or its response has begun.
   *
   * @return {@code failure}, to be thrown; without a stack trace if the client has been answered
   */
  public RuntimeException sendFor(RuntimeException failure) {
    ServletExchange exchange = ServletExchange.current();
    if (exchange == null) {
      return failure;
    }
    try {
      ServletObject response = exchange.containerResponse();
      if (!Boolean.TRUE.equals(response.call("isCommitted"))) {
        exchange.markAnswered();
        failure.setStackTrace(new StackTraceElement[0]);
        write(response);
      }
    } catch (IOException | RuntimeException clientGone) {
      Log.debug("Could not send the status " + status + ": " + clientGone);
    }
    return failure;
  }

  private void write(ServletObject response) throws IOException {
    // ASCII only, because Undertow keeps the charset that the application had chosen.
    String json =
        JsonWriter.string().object().value("status", status).value("detail", detail).end().done();
    byte[] body = Printable.ascii(json).getBytes(UTF_8);
    resetBody(response);
    response.call("setStatus", status);
    response.call("setContentType", "application/problem+json");
    response.call("setContentLength", body.length);
    response.call("setHeader", "Cache-Control", "no-store");
    response.call("setHeader", "X-Content-Type-Options", "nosniff");
    if (retryAfterMillis >= 0) {
      response.call(
          "setHeader", "Retry-After", String.valueOf(Math.max(1, (retryAfterMillis + 999) / 1000)));
    }
    OutputStream out = (OutputStream) Objects.requireNonNull(response.call("getOutputStream"));
    out.write(body);
    out.flush();
  }

  /**
   * Drops what the application has buffered, but keeps headers such as cookies and those of CORS.
   */
  private static void resetBody(ServletObject response) {
    Map<String, List<Object>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Object name : collection(response.call("getHeaderNames"))) {
      if (!BODY_HEADER.matcher((String) name).matches()) {
        kept.put((String) name, new ArrayList<>(collection(response.call("getHeaders", name))));
      }
    }
    response.call("reset");
    kept.forEach(
        (name, values) -> {
          for (int i = 0; i < values.size(); i++) {
            response.call(i == 0 ? "setHeader" : "addHeader", name, values.get(i));
          }
        });
  }

  private static Collection<?> collection(@Nullable Object value) {
    return (Collection<?>) Objects.requireNonNull(value);
  }
}
