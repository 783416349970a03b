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

  private final Class<? extends LockException> own;

  /** Remembered, because looking for an absent class is slow and a busy lock can be hot. */
  @SuppressWarnings("ImmutableEnumChecker")
  private final ClassValue<Optional<Class<?>>> copies =
      new ClassValue<Optional<Class<?>>>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          return find(own.getName(), type.getClassLoader());
        }
      };

  ApiException(Class<? extends LockException> own) {
    this.own = own;
  }

  RuntimeException in(TargetMethod target, String message, @Nullable Throwable cause) {
    Class<?> type =
        copies.get(target.type).orElseGet(() -> inContext(own.getName(), target).orElse(own));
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
  static Optional<Class<?>> find(String name, TargetMethod target) {
    Optional<Class<?>> found = find(name, target.type.getClassLoader());
    return found.isPresent() ? found : inContext(name, target);
  }

  /** A shared library's method can be called from a web application that has the class. */
  private static Optional<Class<?>> inContext(String name, TargetMethod target) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return Objects.equals(context, target.type.getClassLoader())
        ? Optional.empty()
        : find(name, context);
  }

  private static Optional<Class<?>> find(String name, @Nullable ClassLoader loader) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException absent) {
      return Optional.empty();
    }
  }
}
