package com.acme.bench.deposit;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.management.ManagementFactory;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** A web application that loses deposits unless something locks {@link Accounts#deposit}. */
@SpringBootApplication
@EnableTransactionManagement
public class DepositApplication {
  public static void main(String[] args) {
    SpringApplication.run(DepositApplication.class, args);
    System.out.println("@started");
  }

  @Bean
  DataSource dataSource(
      @Value("${database.url}") String url,
      @Value("${database.user}") String user,
      @Value("${database.password}") String password) {
    var pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setUsername(user);
    pool.setPassword(password);
    return pool;
  }

  @Bean
  JdbcTransactionManager transactionManager(DataSource dataSource) {
    return new JdbcTransactionManager(dataSource);
  }

  /** What people write in place of the agent. It is ordered to unlock only after the commit. */
  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  @ConditionalOnProperty("aspect.redis")
  static Advisor redissonAspect(@Value("${aspect.redis}") String url) {
    var config = new Config();
    config.useSingleServer().setAddress(url);
    RedissonClient redisson = Redisson.create(config);
    MethodInterceptor locking =
        call -> {
          RLock lock = redisson.getLock("account:" + call.getArguments()[0]);
          lock.lock();
          try {
            return call.proceed();
          } finally {
            lock.unlock();
          }
        };
    var advisor = new NameMatchMethodPointcutAdvisor(locking);
    advisor.setMappedName("deposit");
    advisor.setOrder(Ordered.HIGHEST_PRECEDENCE);
    return advisor;
  }

  @Service
  public static class Accounts {
    private final JdbcTemplate jdbc;

    Accounts(DataSource dataSource) {
      jdbc = new JdbcTemplate(dataSource);
    }

    @Transactional
    public void deposit(long id) {
      long balance =
          jdbc.queryForObject("select balance from account where id = ?", Long.class, id);
      jdbc.update("update account set balance = ? where id = ?", balance + 1, id);
    }
  }

  @RestController
  static class Endpoints {
    private final Accounts accounts;

    Endpoints(Accounts accounts) {
      this.accounts = accounts;
    }

    @PostMapping("/deposits/{id}")
    void post(@PathVariable long id) {
      accounts.deposit(id);
    }

    @GetMapping("/compiling-millis")
    long compilingMillis() {
      return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }
  }
}
