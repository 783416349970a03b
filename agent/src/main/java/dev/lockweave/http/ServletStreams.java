package dev.lockweave.http;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.implementation.InvocationHandlerAdapter;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@code ServletInputStream} over bytes in memory. That is an abstract class of the
 * application's, so its subclass has to be generated.
 */
final class ServletStreams {
  private static final ClassValue<Class<?>> SUBCLASS =
      new ClassValue<Class<?>>() {
        @Override
        protected Class<?> computeValue(Class<?> api) {
          return new ByteBuddy(ClassFileVersion.JAVA_V8)
              .subclass(api)
              .name("dev.lockweave.PostedFormStream")
              .defineField("handler", InvocationHandler.class, Visibility.PUBLIC)
              .method(isAbstract().or(named("available")))
              .intercept(InvocationHandlerAdapter.toField("handler"))
              .make()
              .load(api.getClassLoader(), ClassLoadingStrategy.Default.WRAPPER)
              .getLoaded();
        }
      };

  private ServletStreams() {}

  /** The stream is of the same edition of the servlet API as the request. */
  static InputStream of(ByteArrayInputStream bytes, ServletObject request) {
    Class<?> api = request.returnTypeOf("getInputStream");
    InvocationHandler handler = (self, method, args) -> answer(bytes, method, args);
    try {
      Object stream = SUBCLASS.get(api).getConstructor().newInstance();
      stream.getClass().getField("handler").set(stream, handler);
      return (InputStream) stream;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot make a " + api.getName(), e);
    }
  }

  private static @Nullable Object answer(ByteArrayInputStream bytes, Method method, Object[] args) {
    switch (method.getName()) {
      case "read":
        return bytes.read();
      case "available":
        return bytes.available();
      case "isFinished":
        return bytes.available() == 0;
      case "isReady":
        return true;
      case "setReadListener":
        // All of the data is there, so the listener need not wait for the container.
        ServletObject listener = new ServletObject(args[0]);
        try {
          listener.call("onDataAvailable");
          listener.call("onAllDataRead");
        } catch (RuntimeException failure) {
          listener.call("onError", failure);
        }
        return null;
      default:
        throw new UnsupportedOperationException(method.toString());
    }
  }
}
