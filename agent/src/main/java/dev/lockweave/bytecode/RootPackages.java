package dev.lockweave.bytecode;

import java.util.regex.Pattern;

/** Tells whose code a class is from the start of its name, which may have dots or slashes. */
public final class RootPackages {
  private static final String FRAMEWORKS =
      "(java|javax|jakarta|jdk|sun|kotlinx?|scala|groovy|clojure|reactor|redis\\.clients|lombok"
          + "|oracle|weblogic|javassist|ognl|antlr|freemarker|okhttp3|okio|feign|liquibase"
          + "|jodd|tools\\.jackson|org\\.(junit|assertj|hamcrest|mockito|testcontainers|openjdk"
          + "|checkerframework|jetbrains)|com\\.(esotericsoftware|github\\.dockerjava)"
          + "|springfox|ch\\.qos|cn\\.hutool|tk\\.mybatis|net\\.(bytebuddy|ttddyy)"
          + "|net\\.sf\\.(jsqlparser|ehcache|cglib|jasperreports)|net\\.sourceforge\\.(stripes|jtds)"
          + "|org\\.(springframework|apache|eclipse|jboss|hibernate|mybatis|redisson|quartz|aspectj"
          + "|aopalliance|slf4j|glassfish|codehaus|dromara|wildfly|h2|hsqldb|postgresql|mariadb"
          + "|sqlite|jooq|jdbi|thymeleaf|objectweb|objenesis|yaml|w3c|xml|dom4j|joda|bouncycastle"
          + "|flywaydb|activiti|flowable|camunda|infinispan|ehcache|terracotta|xnio|antlr"
          + "|attoparser|unbescape|springdoc|reactivestreams|osgi)"
          + "|com\\.(google|alibaba|baomidou|fasterxml|sun|ibm|bea|microsoft|mysql|zaxxer|mchange"
          + "|jolbox|atomikos|arjuna|ibatis|querydsl|mybatisflex|jfinal|opensymphony|p6spy|netflix"
          + "|hazelcast|amazonaws|caucho|newrelic|thoughtworks|github\\.(pagehelper|benmanes))"
          + "|io\\.(micrometer|netty|lettuce|swagger|quarkus|micronaut|undertow|vertx|agroal|ebean"
          + "|grpc|smallrye|reactivex|opentelemetry|prometheus|dropwizard))";

  private static final Pattern FRAMEWORK = Pattern.compile(FRAMEWORKS + "\\..*", Pattern.DOTALL);

  /** Under these, the first two parts of a name are shared by unrelated projects. */
  private static final Pattern SHARED_BY_PROJECTS =
      Pattern.compile(
          "("
              + FRAMEWORKS
              + "|(io|com)\\.(github|gitee|gitlab)|net\\.(sf|sourceforge)"
              + "|[a-z]{2}\\.(com?|org|gov|edu|ac|net))\\..*",
          Pattern.DOTALL);

  private RootPackages() {}

  /** The package that holds all of the code of the class's project, such as {@code com.acme}. */
  public static String of(String className) {
    String name = className.replace('/', '.');
    int end = 0;
    for (int parts = SHARED_BY_PROJECTS.matcher(name).matches() ? 3 : 2; parts > 0; parts--) {
      end = Math.max(end, name.indexOf('.', end + 1));
    }
    return name.substring(0, end);
  }

  /** Whether the class belongs to the JDK or to a well-known framework or library. */
  public static boolean isFramework(String className) {
    return FRAMEWORK.matcher(className.replace('/', '.')).matches();
  }
}
