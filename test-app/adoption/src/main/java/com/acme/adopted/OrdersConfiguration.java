package com.acme.adopted;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.annotation.Import;

/** The application's beans. */
@EnableAspectJAutoProxy(proxyTargetClass = true)
@Import({
  Orders.class,
  RLockAspect.class,
  PreventRepeatAspect.class,
  RedisLockAspect.class,
  LockableAspect.class,
  RedissonConfiguration.class
})
class OrdersConfiguration {
  /** A bean that a key reads. */
  public record Session(int id) {}

  @Bean
  Session session() {
    return new Session(7);
  }
}
