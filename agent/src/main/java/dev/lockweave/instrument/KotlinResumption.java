package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tells the resumption of a suspend function from a new call. To resume, the function's state
 * machine sets the sign bit of its {@code label}, and calls the function again with dummy
 * arguments.
 */
final class KotlinResumption {
  private static final ClassValue<Optional<Field>> LABELS =
      new ClassValue<Optional<Field>>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
          Class<?> superclass = type.getSuperclass();
          if (superclass == null
              || !superclass.getName().equals("kotlin.coroutines.jvm.internal.ContinuationImpl")) {
            return Optional.empty();
          }
          return Arrays.stream(type.getDeclaredFields())
              .filter(field -> field.getName().equals("label") && field.getType() == int.class)
              .findAny()
              .map(ReflectiveAccess::to);
        }
      };

  private KotlinResumption() {}

  static boolean isResuming(@Nullable Object continuation) throws IllegalAccessException {
    Field label = continuation == null ? null : LABELS.get(continuation.getClass()).orElse(null);
    return label != null && label.getInt(continuation) < 0;
  }
}
