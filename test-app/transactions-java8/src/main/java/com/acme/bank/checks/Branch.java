package com.acme.bank.checks;

import java.util.function.Consumer;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.beans.factory.xml.XmlBeanDefinitionReader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Spring contexts on a pool of two connections, whose transactions report each step. */
final class Branch {
  static final JdbcConnectionPool POOL =
      JdbcConnectionPool.create("jdbc:h2:mem:branch;DB_CLOSE_DELAY=-1", "", "");
  static final JdbcTemplate DATABASE = new JdbcTemplate(POOL);
  static final DataSourceTransactionManager MANAGER = new Reporting(POOL);

  static volatile Consumer<String> steps = step -> {};

  static {
    POOL.setMaxConnections(2);
    DATABASE.execute("create table entry (id varchar(64))");
  }

  private Branch() {}

  static Object teller(boolean cglib, Class<?>... configuration) {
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
    return context.getBean("teller");
  }

  @EnableAsync
  @EnableTransactionManagement
  static class Annotations {}

  static class Beans {
    @Bean
    DataSourceTransactionManager transactionManager() {
      return MANAGER;
    }

    @Bean
    Teller teller() {
      return new Teller();
    }
  }

  private static final class Reporting extends DataSourceTransactionManager {
    private static final long serialVersionUID = 1L;

    Reporting(DataSource dataSource) {
      super(dataSource);
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
      steps.accept("begin");
      super.doBegin(transaction, definition);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
      super.doCommit(status);
      steps.accept("commit");
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
      super.doRollback(status);
      steps.accept("rollback");
    }
  }
}
