package dev.lockweave.http;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives the application the body of a posted form after a key has read one of its fields. The
 * container consumes the body to parse it, and only the container can parse it exactly as the
 * application expects, so the body is put back afterwards.
 */
public final class PostedForm {
  /** What shows that an expression may ask a servlet request for a parameter. */
  public static final Pattern READ_BY_EXPRESSION =
      Pattern.compile("\\bgetParameter(Map|Names|Values)?\\b|\\.parameter(Map|Names)\\b");

  private static final String ATTRIBUTE = "dev.lockweave.form";
  private static final Pattern URL_ENCODED =
      Pattern.compile("(?i)\\s*application/x-www-form-urlencoded");

  private static final ThreadLocal<@Nullable Boolean> IS_COMPUTING_KEY = new ThreadLocal<>();

  private final ServletObject request;

  // Guarded by this.
  private byte[] body = new byte[0];
  private @Nullable InputStream stream;
  private @Nullable BufferedReader reader;

  private PostedForm(ServletObject request) {
    this.request = request;
  }

  /** Evaluates a part of a key, and keeps any form that the container parses meanwhile. */
  public static @Nullable Object keepWhile(Supplier<@Nullable Object> key) {
    Boolean outer = IS_COMPUTING_KEY.get();
    IS_COMPUTING_KEY.set(true);
    try {
      return key.get();
    } finally {
      IS_COMPUTING_KEY.set(outer);
    }
  }

  static List<MethodHook> hooks() {
    List<MethodHook> hooks = new ArrayList<>(FormCapture.hooks());
    for (String edition : Arrays.asList("javax", "jakarta")) {
      String api = edition + ".servlet.ServletRequest#";
      for (String suffix : Arrays.asList("", "Map", "Names", "Values")) {
        hooks.add(MethodHook.of(api + "getParameter" + suffix, (self, args) -> onParameter(self)));
      }
      hooks.add(MethodHook.of(api + "getInputStream", (self, args) -> onOpen(self, false)));
      hooks.add(MethodHook.of(api + "getReader", (self, args) -> onOpen(self, true)));
    }
    return hooks;
  }

  private static @Nullable InterceptedCall onParameter(@Nullable Object self) {
    if (IS_COMPUTING_KEY.get() == null || self == null) {
      return null;
    }
    ServletObject request = new ServletObject(self);
    if (isWrapper(request) || !isUrlEncoded(request) || formOf(request) != null) {
      return null;
    }
    PostedForm form = new PostedForm(request);
    request.call("setAttribute", ATTRIBUTE, form);
    FormCapture capture = FormCapture.startOnThisThread();
    return (result, thrown) -> {
      form.setBody(capture.stop());
      return result;
    };
  }

  private static @Nullable InterceptedCall onOpen(@Nullable Object self, boolean asText)
      throws UnsupportedEncodingException {
    ServletObject request = new ServletObject(Objects.requireNonNull(self));
    PostedForm form = isWrapper(request) ? null : formOf(request);
    Object opened = form == null ? null : asText ? form.reader() : form.stream();
    return opened == null ? null : InterceptedCall.skipping(opened);
  }

  private static boolean isWrapper(ServletObject request) {
    return request.hasMethod("getRequest");
  }

  private static boolean isUrlEncoded(ServletObject request) {
    return URL_ENCODED.matcher(String.valueOf(request.text("getContentType"))).lookingAt();
  }

  private static @Nullable PostedForm formOf(ServletObject request) {
    return (PostedForm) request.call("getAttribute", ATTRIBUTE);
  }

  private synchronized void setBody(byte[] consumed) {
    body = consumed;
  }

  private synchronized @Nullable BufferedReader reader() throws UnsupportedEncodingException {
    if (reader == null && body.length > 0) {
      String charset = Objects.toString(request.text("getCharacterEncoding"), "ISO-8859-1");
      reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(body), charset));
    }
    return reader;
  }

  /** Null if the container has read nothing for the key, as when it had parsed the form before. */
  private synchronized @Nullable InputStream stream() {
    if (stream == null && body.length > 0) {
      stream = ServletStreams.of(new ByteArrayInputStream(body), request);
    }
    return stream;
  }
}
