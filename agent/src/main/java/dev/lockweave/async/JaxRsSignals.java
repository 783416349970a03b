package dev.lockweave.async;

import dev.lockweave.hook.InterceptedCall;
import dev.lockweave.hook.MethodHook;
import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Hears when the application resumes the {@code AsyncResponse} of a suspended JAX-RS request. A
 * {@code cancel} ends only the request, since it often comes from another thread than the work's.
 */
public final class JaxRsSignals {
  private static final String JAVAX_API = "javax.ws.rs.container.AsyncResponse";
  private static final String JAKARTA_API = "jakarta.ws.rs.container.AsyncResponse";

  private static final ClassValue<Optional<Class<?>>> API =
      new ClassValue<Optional<Class<?>>>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          return Supertypes.of(type).stream()
              .filter(
                  each -> each.getName().equals(JAVAX_API) || each.getName().equals(JAKARTA_API))
              .findAny();
        }
      };

  private JaxRsSignals() {}

  public static List<MethodHook> hooks() {
    MethodHook.EntryHandler onResume =
        (self, args) -> onResume(Objects.requireNonNull(self), args[0] instanceof Throwable);
    return Arrays.asList(
        MethodHook.of(JAVAX_API + "#resume", onResume),
        MethodHook.of(JAKARTA_API + "#resume", onResume));
  }

  /** Whether a method with this descriptor may be given an {@code AsyncResponse}. */
  public static boolean isMentionedIn(String descriptor) {
    return descriptor.contains("/ws/rs/container/AsyncResponse;");
  }

  /**
   * The work that will answer the {@code AsyncResponse} among the arguments, if there is one. This
   * must be called before the body, which may hand the response to a thread that resumes it at
   * once.
   */
  public static @Nullable AsyncWork workOf(@Nullable Object[] arguments, Class<?> owner) {
    for (Object argument : arguments) {
      Class<?> api = argument == null ? null : API.get(argument.getClass()).orElse(null);
      if (argument != null && api != null) {
        Method isSuspended = ReflectiveCalls.method(api, "isSuspended");
        return SignalledWork.of(argument)
            .startedBy(owner)
            .requestIsOverWhen(response -> !(Boolean) ReflectiveCalls.get(isSuspended, response));
      }
    }
    return null;
  }

  private static @Nullable InterceptedCall onResume(Object response, boolean failed) {
    SignalledWork work = SignalledWork.find(response);
    RuntimeException loss =
        work == null || work.isDone() || isHandlingTimeOut() ? null : work.signalEnd(failed);
    if (loss != null) {
      // The application's own answer then comes too late, and is ignored.
      Class<?> api = API.get(response.getClass()).orElseThrow(IllegalStateException::new);
      ReflectiveCalls.call(ReflectiveCalls.method(api, "resume", Throwable.class), response, loss);
    }
    return null;
  }

  /** A time-out is answered with {@code resume} too, by the server or by a TimeoutHandler. */
  private static boolean isHandlingTimeOut() {
    return Arrays.stream(new Throwable().getStackTrace())
        .map(StackTraceElement::getMethodName)
        .anyMatch(method -> method.equals("onTimeout") || method.equals("handleTimeout"));
  }
}
