package dev.lockweave.invocation;

import dev.lockweave.LockBusyException;
import dev.lockweave.LockException;
import dev.lockweave.LockKeyException;
import dev.lockweave.LockLostException;
import dev.lockweave.LockUnavailableException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The api's exceptions, made from the application's own copy of the api jar if it has one. */
enum ApiException {
  BUSY(LockBusyException.class),
  UNAVAILABLE(LockUnavailableException.class),
  LOST(LockLostException.class),
  KEY(LockKeyException.class),
  OTHER(LockException.class);

  private final Class<? extends LockException> bundledType;

  /** Cached, because looking for an absent class is slow and many calls may find a lock busy. */
  @SuppressWarnings("ImmutableEnumChecker")
  private final ClassValue<Optional<Class<?>>> applicationTypes =
      new ClassValue<Optional<Class<?>>>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          return findClass(bundledType.getName(), type.getClassLoader());
        }
      };

  ApiException(Class<? extends LockException> bundledType) {
    this.bundledType = bundledType;
  }

  RuntimeException create(TargetMethod target, String message, @Nullable Throwable cause) {
    Class<?> type =
        applicationTypes
            .get(target.type)
            .orElseGet(
                () -> findInContextLoader(bundledType.getName(), target).orElse(bundledType));
    try {
      RuntimeException failure =
          (RuntimeException) type.getConstructor(String.class).newInstance(message);
      if (cause != null) {
        failure.initCause(cause);
      }
      return failure;
    } catch (ReflectiveOperationException notTheApi) {
      return new IllegalStateException(message, notTheApi);
    }
  }

  /** A class as the selected method sees it, or else as its caller does. */
  static Optional<Class<?>> findClass(String name, TargetMethod target) {
    Optional<Class<?>> found = findClass(name, target.type.getClassLoader());
    return found.isPresent() ? found : findInContextLoader(name, target);
  }

  /** A shared library's method can be called from a web application that has the class. */
  private static Optional<Class<?>> findInContextLoader(String name, TargetMethod target) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return Objects.equals(context, target.type.getClassLoader())
        ? Optional.empty()
        : findClass(name, context);
  }

  private static Optional<Class<?>> findClass(String name, @Nullable ClassLoader loader) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    }
  }
}
