package dev.lockweave.async;

import dev.lockweave.host.Supertypes;
import java.util.List;
import java.util.regex.Pattern;

/** What a type says about when the work that it stands for is done. */
public enum ResultKind {
  /**
   * The body runs at the call. Its work has ended on return, or {@link AsyncResults} follows it.
   */
  EAGER,
  /** Reactor's {@code Mono} or {@code Flux}, whose work begins with each subscription. */
  PUBLISHER,
  /** A Kotlin {@code suspend} function, which reports its end to a continuation. */
  SUSPENDING,
  /** The work begins with a subscription that the agent cannot see. */
  UNSUPPORTED;

  private static final Pattern SUBSCRIBABLE_TYPES =
      Pattern.compile(
          String.join(
              "|",
              "org.reactivestreams.Publisher",
              "java.util.concurrent.Flow.Publisher",
              "rx.(Observable|Single|Completable)",
              "io.reactivex(.rxjava3.core)?.(Observable|Single|Maybe|Completable)Source",
              "io.smallrye.mutiny.Uni",
              "kotlinx.coroutines.flow.Flow"));

  private static final ClassValue<ResultKind> OF_CLASS =
      new ClassValue<ResultKind>() {
        @Override
        protected ResultKind computeValue(Class<?> type) {
          List<Class<?>> supertypes = Supertypes.of(type);
          if (supertypes.stream().anyMatch(ReactorPublishers::isMonoOrFlux)) {
            return PUBLISHER;
          }
          return supertypes.stream()
                  .anyMatch(each -> SUBSCRIBABLE_TYPES.matcher(each.getName()).matches())
              ? UNSUPPORTED
              : EAGER;
        }
      };

  /** As far as a method's declaration tells. */
  public static ResultKind ofDeclared(Class<?> returnType, String descriptor) {
    if (descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")) {
      return SUSPENDING;
    }
    if (returnType.getName().equals("org.reactivestreams.Publisher")
        && ReactorPublishers.isSeenBy(returnType)) {
      // The result may be a Mono or a Flux.
      return EAGER;
    }
    ResultKind kind = OF_CLASS.get(returnType);
    // The agent could not return its own publisher in place of a subtype.
    return kind == PUBLISHER && !ReactorPublishers.isMonoOrFlux(returnType) ? UNSUPPORTED : kind;
  }

  public static ResultKind ofResult(Object result) {
    return OF_CLASS.get(result.getClass());
  }
}
