package com.acme.transactions;

import java.util.function.Consumer;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.xml.XmlBeanDefinitionReader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Spring contexts on a pool of two connections, whose transactions report each step. */
final class SpringContexts {
  static final JdbcConnectionPool POOL =
      JdbcConnectionPool.create("jdbc:h2:mem:branch;DB_CLOSE_DELAY=-1", "", "");
  static final JdbcTemplate DATABASE = new JdbcTemplate(POOL);
  static final DataSourceTransactionManager MANAGER = new StepReportingManager(POOL);

  static volatile Consumer<String> stepListener = step -> {};

  static {
    POOL.setMaxConnections(2);
    DATABASE.execute("create table entry (id varchar(64))");
  }

  private SpringContexts() {}

  static Object createService(boolean cglib, Class<?>... configuration) {
    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    context.register(Beans.class);
    if (configuration.length == 0) {
      new XmlBeanDefinitionReader(context).loadBeanDefinitions("xml-advice.xml");
    } else {
      context.register(configuration);
    }
    if (cglib) {
      AopConfigUtils.registerAutoProxyCreatorIfNecessary(context);
      AopConfigUtils.forceAutoProxyCreatorToUseClassProxying(context);
    }
    context.refresh();
    return context.getBean("service");
  }

  @Configuration
  @EnableAsync
  @EnableTransactionManagement
  static class Annotations {}

  static class Beans {
    @Bean
    DataSourceTransactionManager transactionManager() {
      return MANAGER;
    }

    @Bean
    LockedService service() {
      return new LockedService();
    }
  }

  private static final class StepReportingManager extends DataSourceTransactionManager {
    private static final long serialVersionUID = 1L;

    StepReportingManager(DataSource dataSource) {
      super(dataSource);
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      stepListener.accept("begin");
      super.doBegin(transaction, definition);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      super.doCommit(status);
      stepListener.accept("commit");
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
      super.doRollback(status);
      stepListener.accept("rollback");
    }
  }
}
