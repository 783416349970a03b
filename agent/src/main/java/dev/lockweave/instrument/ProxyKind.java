package dev.lockweave.instrument;

import dev.lockweave.host.ReflectiveAccess;
import dev.lockweave.host.ReflectiveCalls;
import dev.lockweave.host.Supertypes;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a JDK proxy, which decides whether the proxy takes the lock. It must not if an
 * implementation does: on another thread or in another JVM, that would wait for its own caller.
 */
enum ProxyKind {
  /**
   * The call reaches a method of this JVM that takes the lock. See also {@link HystrixFeignHook}.
   */
  FORWARDER("feign.hystrix.", "com.sun.ejb.containers.", "org.apache.openejb.core."),

  /** The call reaches an implementation of the same interface in a server. */
  REMOTE_STUB(
      "java.rmi.server.",
      "javax.management.",
      "org.jboss.ejb.client.",
      "org.apache.openejb.client.",
      "weblogic.ejb.",
      "org.apache.dubbo.",
      "com.alibaba.dubbo.",
      "com.caucho.hessian.",
      "org.springframework.remoting.",
      "org.springframework.ejb.access.",
      "org.springframework.jmx.access.",
      "org.springframework.jms.remoting.",
      "org.springframework.amqp.remoting."),

  /**
   * The server may be anybody's. But it may also share the interface, and enforce an annotation on
   * it, so only the rules of the client's own file apply.
   */
  HTTP_CLIENT(
      "feign.",
      "org.springframework.cloud.openfeign.",
      "com.alibaba.cloud.sentinel.feign.",
      "io.github.resilience4j.feign.",
      "org.springframework.web.service.invoker.",
      "org.jboss.resteasy.client.",
      "org.jboss.resteasy.microprofile.client.",
      "org.glassfish.jersey.client.proxy.",
      "org.apache.cxf.",
      "com.sun.xml.ws.client.",
      "com.sun.xml.internal.ws.client."),

  /** The proxy is all there is, as far as the agent can see. */
  IMPLEMENTATION;

  private static final String SPRING_HANDLER =
      "org.springframework.aop.framework.JdkDynamicAopProxy";
  private static final String SPRING_NO_TARGET = "org.springframework.aop.target.EmptyTargetSource";
  private static final String SPRING_ONE_TARGET =
      "org.springframework.aop.target.SingletonTargetSource";
  private static final String SPRING_REPOSITORY = "org.springframework.data.repository.Repository";

  /** By the class of a proxy, an invocation handler or a Spring interceptor. */
  private static final ClassValue<Optional<ProxyKind>> KNOWN =
      new ClassValue<Optional<ProxyKind>>() {
        @Override
        protected Optional<ProxyKind> computeValue(Class<?> type) {
          return Optional.ofNullable(
              ProxyClasses.isProxyClass(type) ? byInterfaces(type) : byPackage(type));
        }
      };

  /** The packages of the libraries' invocation handlers, and of Spring's interceptors. */
  @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
  private final String[] packages;

  ProxyKind(String... packages) {
    this.packages = packages;
  }

  /** Takes a test for the objects in which the called method is selected too. */
  static ProxyKind of(Object proxy, Predicate<Object> isImplementation) {
    Object handler = Proxy.getInvocationHandler(proxy);
    Optional<ProxyKind> known = KNOWN.get(proxy.getClass());
    if (known.isPresent()) {
      return known.get();
    }
    return handler.getClass().getName().equals(SPRING_HANDLER)
        ? ofSpringProxy(InstanceFields.get(handler, "advised"), isImplementation)
        : ofHandler(handler, isImplementation);
  }

  private static ProxyKind ofHandler(Object handler, Predicate<Object> isImplementation) {
    Optional<ProxyKind> known = KNOWN.get(handler.getClass());
    if (known.isPresent()) {
      return known.get();
    }
    return InstanceFields.anyValue(handler, isImplementation) ? FORWARDER : IMPLEMENTATION;
  }

  private static ProxyKind ofSpringProxy(
      @Nullable Object advised, Predicate<Object> isImplementation) {
    Object source = InstanceFields.get(advised, "targetSource");
    if (advised == null || source == null) {
      return IMPLEMENTATION;
    }
    String sourceClass = source.getClass().getName();
    if (sourceClass.equals(SPRING_ONE_TARGET)) {
      return ofHandler(source, isImplementation);
    } else if (!sourceClass.equals(SPRING_NO_TARGET)) {
      // A scoped, lazy or pooled bean is looked up for each call.
      return FORWARDER;
    }
    for (Object advisor : (Object[]) property(advised, "getAdvisors")) {
      ProxyKind kind = ofHandler(property(advisor, "getAdvice"), isImplementation);
      if (kind != IMPLEMENTATION) {
        return kind;
      }
    }
    return IMPLEMENTATION;
  }

  private static Object property(Object owner, String getter) {
    return ReflectiveCalls.get(
        ReflectiveAccess.to(ReflectiveCalls.method(owner.getClass(), getter)), owner);
  }

  /** A repository's target is shared by all repositories, and knows nothing of this interface. */
  private static @Nullable ProxyKind byInterfaces(Class<?> proxy) {
    return Supertypes.of(proxy).stream().anyMatch(type -> type.getName().equals(SPRING_REPOSITORY))
        ? IMPLEMENTATION
        : null;
  }

  private static @Nullable ProxyKind byPackage(Class<?> handler) {
    for (Class<?> type = handler; type != null; type = type.getSuperclass()) {
      for (ProxyKind kind : values()) {
        for (String prefix : kind.packages) {
          if (type.getName().startsWith(prefix)) {
            return kind;
          }
        }
      }
    }
    return null;
  }
}
