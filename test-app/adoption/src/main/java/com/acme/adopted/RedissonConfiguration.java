package com.acme.adopted;

import com.baomidou.lock.DefaultLockFailureStrategy;
import com.baomidou.lock.DefaultLockKeyBuilder;
import com.baomidou.lock.LockFailureStrategy;
import com.baomidou.lock.LockTemplate;
import com.baomidou.lock.aop.LockAnnotationAdvisor;
import com.baomidou.lock.aop.LockInterceptor;
import com.baomidou.lock.executor.RedissonLockExecutor;
import com.baomidou.lock.spring.boot.autoconfigure.Lock4jProperties;
import java.util.List;
import java.util.Optional;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;

/** Redisson, and lock4j set up as its Spring Boot starter does. */
public class RedissonConfiguration {
  @Bean(destroyMethod = "shutdown")
  RedissonClient redisson() {
    Config config = new Config().setLazyInitialization(true).setThreads(1).setNettyThreads(1);
    config
        .useSingleServer()
        .setAddress(System.getenv("REDIS_URL"))
        .setConnectionMinimumIdleSize(1)
        .setTimeout(60_000)
        .setConnectTimeout(60_000);
    return Redisson.create(config);
  }

  @Bean
  LockAnnotationAdvisor lock4j(
      RedissonClient redisson, BeanFactory beans, Optional<LockFailureStrategy> ownStrategy)
      throws Exception {
    var properties = new Lock4jProperties();
    var template = new LockTemplate();
    template.setProperties(properties);
    template.setExecutors(List.of(new RedissonLockExecutor(redisson)));
    template.afterPropertiesSet();
    var interceptor =
        new LockInterceptor(
            template,
            List.of(new DefaultLockKeyBuilder(beans)),
            List.of(ownStrategy.orElseGet(DefaultLockFailureStrategy::new)),
            properties);
    interceptor.afterPropertiesSet();
    return new LockAnnotationAdvisor(interceptor, Ordered.HIGHEST_PRECEDENCE);
  }
}
