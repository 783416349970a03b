package dev.lockweave.host;

import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Passes entries to the application's SLF4J, or else to {@code java.util.logging}. It never starts
 * either, because that would fix their configuration before the application has chosen it. Nothing
 * is cached, so an undeployed application's class loader is not kept.
 */
public final class ApplicationLog {
  private static final String LOGGER_NAME = "dev.lockweave";

  /** SLF4J's LoggerFactory.SUCCESSFUL_INITIALIZATION, the same from 1.5 to 2.0. */
  private static final int SLF4J_STARTED = 3;

  private static volatile WeakReference<ClassLoader> lockedClassLoader = new WeakReference<>(null);

  private final Instrumentation instrumentation;
  private boolean javaLoggingStarted;

  ApplicationLog(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /**
   * Notes the loader of a locked method at its first call. The latest is taken for the
   * application's.
   */
  public static void noteLockedClass(@Nullable ClassLoader loader) {
    lockedClassLoader = new WeakReference<>(loader);
  }

  /** Returns false if no logging has started, or if it threw. */
  boolean offer(LogEntry entry) {
    ClassLoader noted = lockedClassLoader.get();
    ClassLoader loader = noted == null ? ClassLoader.getSystemClassLoader() : noted;
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    // Tomcat and WildFly choose a deployment's logging configuration by this loader.
    thread.setContextClassLoader(loader);
    try {
      return offerToSlf4j(entry, loader) || (hasJavaLoggingStarted() && JavaLogging.offer(entry));
    } catch (Throwable failure) {
      return false;
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  private static boolean offerToSlf4j(LogEntry entry, ClassLoader loader) {
    Class<?> factory;
    try {
      factory = Class.forName("org.slf4j.LoggerFactory", false, loader);
      Field state = ReflectiveAccess.to(factory.getDeclaredField("INITIALIZATION_STATE"));
      if (state.getInt(null) != SLF4J_STARTED) {
        return false;
      }
    } catch (ReflectiveOperationException absent) {
      return false;
    }
    Method getLogger = ReflectiveCalls.method(factory, "getLogger", String.class);
    Object logger = ReflectiveCalls.get(getLogger, null, LOGGER_NAME);
    Class<?> api = getLogger.getReturnType();
    // Spring Boot discards every line until it has read its own configuration.
    if (!(Boolean) ReflectiveCalls.get(ReflectiveCalls.method(api, "isErrorEnabled"), logger)) {
      return false;
    }
    String level = entry.level.name().toLowerCase(Locale.ROOT);
    ReflectiveCalls.call(ReflectiveCalls.method(api, level, String.class), logger, entry.text());
    return true;
  }

  /** The JDK loads this class once the log manager has been chosen. */
  private boolean hasJavaLoggingStarted() {
    javaLoggingStarted =
        javaLoggingStarted
            || Arrays.stream(instrumentation.getInitiatedClasses(null))
                .anyMatch(type -> type.getName().equals("java.util.logging.LogManager$RootLogger"));
    return javaLoggingStarted;
  }

  /** A class of its own, so that nothing of java.util.logging is loaded before it has started. */
  private static final class JavaLogging {
    static boolean offer(LogEntry entry) {
      Logger logger = Logger.getLogger(LOGGER_NAME);
      if (!hasHandler(logger)) {
        return false;
      }
      LogRecord record = new LogRecord(level(entry.level), entry.text());
      record.setLoggerName(LOGGER_NAME);
      // Otherwise the default format would name this class as the line's source.
      record.setSourceClassName(null);
      logger.log(record);
      return true;
    }

    private static boolean hasHandler(Logger logger) {
      Logger parent = logger.getUseParentHandlers() ? logger.getParent() : null;
      return logger.getHandlers().length > 0 || (parent != null && hasHandler(parent));
    }

    private static Level level(Log.Level level) {
      switch (level) {
        case DEBUG:
          return Level.FINE;
        case INFO:
          return Level.INFO;
        case WARN:
          return Level.WARNING;
        default:
          return Level.SEVERE;
      }
    }
  }
}
