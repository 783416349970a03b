package dev.lockweave.transaction;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the calls that pass through Spring's {@code TransactionInterceptor}. */
public final class SpringInterceptorReader {
  public static final String CLASS_NAME =
      "org.springframework.transaction.interceptor.TransactionInterceptor";

  /** REQUIRES_NEW, NOT_SUPPORTED and NEVER, from {@code TransactionDefinition}. */
  private static final List<Integer> OUTSIDE_CALLERS_TRANSACTION = Arrays.asList(3, 4, 5);

  private static final ClassValue<SpringInterceptorReader> OF_CLASS =
      new ClassValue<SpringInterceptorReader>() {
        @Override
        protected SpringInterceptorReader computeValue(Class<?> type) {
          return type.getName().equals(CLASS_NAME)
              ? new SpringInterceptorReader(type)
              : get(type.getSuperclass());
        }
      };

  private final Method invoke;
  private final Method getThis;
  private final Method getMethod;
  private final Method getArguments;
  private final Method invocableClone;
  private final Method attributeSource;
  private final Method attribute;
  private final Method propagation;
  private final Class<?> springProxy;

  private SpringInterceptorReader(Class<?> type) {
    Class<?> invocation = ReflectiveCalls.type("org.aopalliance.intercept.MethodInvocation", type);
    Class<?> proxied = ReflectiveCalls.type("org.springframework.aop.ProxyMethodInvocation", type);
    invoke = ReflectiveCalls.method(type, "invoke", invocation);
    // Every transactional call needs these two, and an accessible method skips the check of its
    // caller.
    getThis = ReflectiveAccess.to(ReflectiveCalls.method(invocation, "getThis"));
    getMethod = ReflectiveAccess.to(ReflectiveCalls.method(invocation, "getMethod"));
    getArguments = ReflectiveCalls.method(invocation, "getArguments");
    invocableClone = ReflectiveCalls.method(proxied, "invocableClone");
    attributeSource = ReflectiveCalls.method(type, "getTransactionAttributeSource");
    attribute =
        ReflectiveCalls.method(
            attributeSource.getReturnType(), "getTransactionAttribute", Method.class, Class.class);
    propagation = ReflectiveCalls.method(attribute.getReturnType(), "getPropagationBehavior");
    springProxy = ReflectiveCalls.type("org.springframework.aop.SpringProxy", type);
  }

  /** The reader for an interceptor of Spring's class or of a subclass. */
  public static SpringInterceptorReader of(Object interceptor) {
    return OF_CLASS.get(interceptor.getClass());
  }

  public @Nullable Object bean(Object invocation) {
    return ReflectiveCalls.call(getThis, invocation);
  }

  /** The method as the proxy has it, which may be an interface's. */
  public Method method(Object invocation) {
    return (Method) ReflectiveCalls.get(getMethod, invocation);
  }

  public @Nullable Object[] arguments(Object invocation) {
    Object[] arguments = (Object[]) ReflectiveCalls.call(getArguments, invocation);
    return arguments == null ? new Object[0] : arguments;
  }

  public boolean isProxy(Object bean) {
    return springProxy.isInstance(bean);
  }

  /** Whether the call becomes part of a transaction that is open already. */
  public boolean joins(Object interceptor, Method method, Class<?> beanClass) {
    Object source = ReflectiveCalls.call(attributeSource, interceptor);
    Object definition =
        source == null ? null : ReflectiveCalls.call(attribute, source, method, beanClass);
    return definition == null
        || !OUTSIDE_CALLERS_TRANSACTION.contains(
            (Integer) ReflectiveCalls.get(propagation, definition));
  }

  /** Passes a copy of the call through the interceptor. It can be done more than once. */
  public @Nullable Object repeat(Object interceptor, Object invocation) throws Throwable {
    try {
      return invoke.invoke(interceptor, ReflectiveCalls.get(invocableClone, invocation));
    } catch (InvocationTargetException failure) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }
}
