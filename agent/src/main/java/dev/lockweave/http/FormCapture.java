package dev.lockweave.http;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.ReflectiveCalls;
import java.io.ByteArrayOutputStream;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies the bytes that a container reads while it parses a form. The servlet API does not show
 * them, so each container's own way of reading is watched.
 */
final class FormCapture {
  private static final ThreadLocal<@Nullable FormCapture> CURRENT = new ThreadLocal<>();

  /** Jetty 12 parses the bytes that arrive late on another thread. */
  private static final Map<Object, FormCapture> BY_JETTY_PARSER =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private FormCapture() {}

  static FormCapture startOnThisThread() {
    FormCapture capture = new FormCapture();
    CURRENT.set(capture);
    return capture;
  }

  byte[] stop() {
    CURRENT.remove();
    return bytes.toByteArray();
  }

  static List<MethodHook> hooks() {
    return Arrays.asList(
        MethodHook.of(
            "org.apache.catalina.connector.CoyoteInputStream#read(byte[], int, int)",
            (self, args) -> onArrayRead(args)),
        MethodHook.of(
            "org.eclipse.jetty.server.HttpInput#read(byte[], int, int)",
            (self, args) -> onArrayRead(args)),
        MethodHook.of(
            "org.eclipse.jetty.io.content.ContentSourceCompletableFuture#parse",
            FormCapture::onJettyParse),
        MethodHook.of(
            "io.undertow.server.HttpServerExchange.ReadDispatchChannel#read(java.nio.ByteBuffer)",
            (self, args) -> onBufferRead(args)));
  }

  private static @Nullable InterceptedCall onArrayRead(@Nullable Object[] args) {
    FormCapture capture = CURRENT.get();
    if (capture == null) {
      return null;
    }
    byte[] array = (byte[]) Objects.requireNonNull(args[0]);
    int offset = (Integer) Objects.requireNonNull(args[1]);
    return (count, thrown) -> {
      if (thrown == null && count != null && (Integer) count > 0) {
        capture.bytes.write(array, offset, (Integer) count);
      }
      return count;
    };
  }

  private static @Nullable InterceptedCall onBufferRead(@Nullable Object[] args) {
    FormCapture capture = CURRENT.get();
    if (capture == null) {
      return null;
    }
    ByteBuffer buffer = (ByteBuffer) Objects.requireNonNull(args[0]);
    ByteBuffer filled = buffer.duplicate();
    return (count, thrown) -> {
      ((Buffer) filled).limit(buffer.position());
      capture.add(filled);
      return count;
    };
  }

  /** The method without an argument starts the parser, and the other is given each chunk. */
  private static @Nullable InterceptedCall onJettyParse(
      @Nullable Object parser, @Nullable Object[] args) {
    FormCapture capture = args.length == 0 ? CURRENT.get() : BY_JETTY_PARSER.get(parser);
    if (capture != null && args.length == 0) {
      BY_JETTY_PARSER.put(parser, capture);
    } else if (capture != null) {
      Object chunk = Objects.requireNonNull(args[0]);
      Class<?> api = ReflectiveCalls.type("org.eclipse.jetty.io.Content$Chunk", chunk.getClass());
      Object content = ReflectiveCalls.get(ReflectiveCalls.method(api, "getByteBuffer"), chunk);
      capture.add(((ByteBuffer) content).duplicate());
    }
    return null;
  }

  private void add(ByteBuffer content) {
    byte[] copy = new byte[content.remaining()];
    content.get(copy);
    bytes.write(copy, 0, copy.length);
  }
}
