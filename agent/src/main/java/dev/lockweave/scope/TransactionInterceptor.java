package dev.lockweave.scope;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the calls that pass through Spring's {@code TransactionInterceptor}. */
public final class TransactionInterceptor {
  public static final String CLASS_NAME =
      "org.springframework.transaction.interceptor.TransactionInterceptor";

  /** REQUIRES_NEW, NOT_SUPPORTED and NEVER, from {@code TransactionDefinition}. */
  private static final List<Integer> APART = Arrays.asList(3, 4, 5);

  private final Method invoke;
  private final Method getThis;
  private final Method getMethod;
  private final Method getArguments;
  private final Method invocableClone;
  private final Method mostSpecific;
  private final Method attributeSource;
  private final Method attribute;
  private final Method propagation;
  private final Class<?> springProxy;

  /** For the class of that name, as one application has it. */
  public TransactionInterceptor(Class<?> type) {
    Class<?> invocation = Api.type("org.aopalliance.intercept.MethodInvocation", type);
    Class<?> proxied = Api.type("org.springframework.aop.ProxyMethodInvocation", type);
    Class<?> utils = Api.type("org.springframework.aop.support.AopUtils", type);
    invoke = Api.method(type, "invoke", invocation);
    getThis = Api.method(invocation, "getThis");
    getMethod = Api.method(invocation, "getMethod");
    getArguments = Api.method(invocation, "getArguments");
    invocableClone = Api.method(proxied, "invocableClone");
    mostSpecific = Api.method(utils, "getMostSpecificMethod", Method.class, Class.class);
    attributeSource = Api.method(type, "getTransactionAttributeSource");
    attribute =
        Api.method(
            attributeSource.getReturnType(), "getTransactionAttribute", Method.class, Class.class);
    propagation = Api.method(attribute.getReturnType(), "getPropagationBehavior");
    springProxy = Api.type("org.springframework.aop.SpringProxy", type);
  }

  public @Nullable Object bean(Object invocation) {
    return Api.call(getThis, invocation);
  }

  /** The method as the proxy has it, which may be an interface's. */
  public Method method(Object invocation) {
    return (Method) Api.get(getMethod, invocation);
  }

  public @Nullable Object[] arguments(Object invocation) {
    Object[] arguments = (Object[]) Api.call(getArguments, invocation);
    return arguments == null ? new Object[0] : arguments;
  }

  /** The method whose body will run; none if the bean is only another proxy. */
  public Optional<Method> body(Method method, Class<?> beanClass) {
    return springProxy.isAssignableFrom(beanClass)
        ? Optional.empty()
        : Optional.of((Method) Api.get(mostSpecific, null, method, beanClass));
  }

  /** Whether the call becomes part of a transaction that is open already. */
  public boolean joins(Object interceptor, Method method, Class<?> beanClass) {
    Object source = Api.call(attributeSource, interceptor);
    Object definition = source == null ? null : Api.call(attribute, source, method, beanClass);
    return definition == null || !APART.contains((Integer) Api.get(propagation, definition));
  }

  /** Passes a call through the interceptor afresh, as often as wanted. */
  public @Nullable Object repeat(Object interceptor, Object invocation) throws Throwable {
    try {
      return invoke.invoke(interceptor, Api.get(invocableClone, invocation));
    } catch (InvocationTargetException failure) {
      throw Objects.requireNonNull(failure.getCause());
    }
  }
}
