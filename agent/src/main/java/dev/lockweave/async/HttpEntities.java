package dev.lockweave.async;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The body of Spring's {@code ResponseEntity}, where a handler may put an asynchronous result. */
public final class HttpEntities {
  private static final ClassValue<Optional<Field>> BODY_FIELD =
      new ClassValue<Optional<Field>>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          return Supertypes.of(type).stream()
              .filter(each -> each.getName().equals("org.springframework.http.HttpEntity"))
              .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
              .filter(field -> field.getName().equals("body"))
              .findAny()
              .map(ReflectiveAccess::to);
        }
      };

  private HttpEntities() {}

  /** The body if the result is an entity, and otherwise the result itself. */
  public static @Nullable Object unwrap(@Nullable Object result) {
    Field body = result == null ? null : BODY_FIELD.get(result.getClass()).orElse(null);
    try {
      return body == null ? result : body.get(result);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + body, e);
    }
  }

  /** The result, with {@code replacement} in place of what {@link #unwrap} gives. */
  public static Object replace(Object result, Object replacement) {
    Field body = BODY_FIELD.get(result.getClass()).orElse(null);
    if (body == null) {
      return replacement;
    }
    try {
      body.set(result, replacement);
      return result;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot write " + body, e);
    }
  }
}
