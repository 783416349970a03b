package com.acme.corpus;

import javax.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.mybatis.spring.SqlSessionFactoryBean;
import org.mybatis.spring.annotation.MapperScan;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** MyBatis, Hibernate and Spring Data, on one pool and one transaction manager. */
@Configuration
@ComponentScan
@EnableTransactionManagement
@EnableJpaRepositories("com.acme.corpus.springdata")
@MapperScan("com.acme.corpus.mybatis")
class Frameworks {
  @Bean
  LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource pool) {
    LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
    factory.setDataSource(pool);
    factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    factory.setPackagesToScan("com.acme.corpus.hibernate", "com.acme.corpus.springdata");
    return factory;
  }

  @Bean
  JpaTransactionManager transactionManager(EntityManagerFactory factory) {
    return new JpaTransactionManager(factory);
  }

  @Bean
  SqlSessionFactoryBean sqlSessionFactory(DataSource pool) {
    org.apache.ibatis.session.Configuration settings =
        new org.apache.ibatis.session.Configuration();
    settings.setMapUnderscoreToCamelCase(true);
    SqlSessionFactoryBean factory = new SqlSessionFactoryBean();
    factory.setDataSource(pool);
    factory.setConfiguration(settings);
    return factory;
  }
}
