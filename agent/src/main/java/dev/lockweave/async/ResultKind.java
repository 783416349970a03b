package dev.lockweave.async;

import java.util.Arrays;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the end of a method's work shows. */
public enum ResultKind {
  VALUE,
  FUTURE,
  /** Reactor's {@code Mono} or {@code Flux}. */
  PUBLISHER,
  /** The work goes on after the return, in a way that the agent cannot follow. */
  UNSUPPORTED;

  private static final Pattern UNSUPPORTED_TYPES =
      Pattern.compile(
          String.join(
              "|",
              "org.reactivestreams.Publisher",
              "java.util.concurrent.Flow.Publisher",
              "rx.(Observable|Single|Completable)",
              "io.reactivex(.rxjava3.core)?.(Observable|Single|Maybe|Completable)Source",
              "io.smallrye.mutiny.Uni",
              "io.vertx.core.Future",
              "kotlinx.coroutines.(Job|flow.Flow)",
              "scala.concurrent.Future",
              "org.springframework.web.context.request.async.(DeferredResult|WebAsyncTask)",
              "org.springframework.web.servlet.mvc.method.annotation.ResponseBodyEmitter"));

  public static ResultKind of(Class<?> returnType, String descriptor) {
    if (isSuspending(descriptor)) {
      return UNSUPPORTED;
    }
    if (ReactorPublishers.offers(returnType)) {
      return PUBLISHER;
    }
    if (Future.class.isAssignableFrom(returnType)
        || CompletionStage.class.isAssignableFrom(returnType)) {
      return FUTURE;
    }
    return isUnsupported(returnType) ? UNSUPPORTED : VALUE;
  }

  /** Whether this is the descriptor of a Kotlin {@code suspend} function. */
  public static boolean isSuspending(String descriptor) {
    return descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;");
  }

  private static boolean isUnsupported(@Nullable Class<?> type) {
    return type != null
        && (UNSUPPORTED_TYPES.matcher(type.getName()).matches()
            || isUnsupported(type.getSuperclass())
            || Arrays.stream(type.getInterfaces()).anyMatch(ResultKind::isUnsupported));
  }
}
