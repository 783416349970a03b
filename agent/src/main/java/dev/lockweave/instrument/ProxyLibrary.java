package dev.lockweave.instrument;

import dev.lockweave.host.Supertypes;
import dev.lockweave.instrument.match.MatchedMethod;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The libraries whose JDK proxies are themselves the implementation of an interface, and so must be
 * locked. Other proxies are not: they pass the call to an object that takes the lock, and if that
 * is on another thread or in another JVM, it would wait for the proxy's lock for ever.
 */
public enum ProxyLibrary {
  /** A closure or a map that has been coerced to an interface. */
  GROOVY("org.codehaus.groovy.runtime.ConversionHandler"),

  MYBATIS(
      "org.apache.ibatis.binding.MapperProxy",
      "com.baomidou.mybatisplus.core.override.MybatisMapperProxy"),

  /** Spring's other proxies have a bean or a remote service behind them. */
  SPRING_DATA("org.springframework.aop.framework.JdkDynamicAopProxy") {
    @Override
    public List<String> markerClasses() {
      return Arrays.asList("org.springframework.data.repository.Repository");
    }

    @Override
    @Nullable MatchedMethod lockedAt(Class<?> proxy, MatchedMethod selected) {
      return Supertypes.of(proxy).stream()
              .anyMatch(type -> markerClasses().contains(type.getName()))
          ? selected
          : null;
    }
  },

  /**
   * A client often shares its interface with the server, where an annotation on it is enforced. So
   * only the rules of the client's own file apply to it.
   */
  FEIGN(
      "feign.ReflectiveFeign$FeignInvocationHandler",
      "org.springframework.cloud.openfeign.FeignCircuitBreakerInvocationHandler") {
    @Override
    @Nullable MatchedMethod lockedAt(Class<?> proxy, MatchedMethod selected) {
      return selected.withoutAnnotations();
    }
  };

  /** The library's implementations of {@code InvocationHandler}. */
  @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
  final List<String> handlerClasses;

  ProxyLibrary(String... handlerClasses) {
    this.handlerClasses = Arrays.asList(handlerClasses);
  }

  /** An application that has one of these classes has the library. */
  public List<String> markerClasses() {
    return handlerClasses;
  }

  /** The part of what selects a method that applies to this proxy; null if none does. */
  @Nullable MatchedMethod lockedAt(Class<?> proxy, MatchedMethod selected) {
    return selected;
  }
}
