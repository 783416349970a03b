package com.acme.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.acme.corpus.jdbc.Database;
import com.acme.corpus.jdbc.RacingJdbc;
import com.acme.corpus.jdbc.SafeJdbc;
import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.LogManager;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.stereotype.Service;
import org.springframework.util.ClassUtils;

/**
 * One node of the corpus. It runs each line of its input, such as {@code RacingJdbc.deposit 101 5},
 * and answers with a line. Its arguments are a JDBC URL, and {@code all} to start the frameworks
 * too.
 */
public final class CorpusNode {
  private final Map<String, Object> services = new HashMap<>();

  private CorpusNode() {}

  public static void main(String[] args) throws IOException {
    LogManager.getLogManager().reset();
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(args[0]);
    pool.setMaximumPoolSize(2);
    pool.setTransactionIsolation(System.getProperty("isolation"));
    CorpusNode node = new CorpusNode();
    node.add(new RacingJdbc(new Database(pool)));
    node.add(new SafeJdbc(new Database(pool)));
    node.add(new Probe(new Database(pool)));
    node.add(new UnusualJdbc());
    if (args.length > 1) {
      AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext();
      spring.registerBean(DataSource.class, () -> pool);
      spring.register(Frameworks.class);
      spring.refresh();
      spring.getBeansWithAnnotation(Service.class).values().forEach(node::add);
    }
    System.out.println("ready");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      System.out.println(node.run(line.split("[. ]", 3)));
    }
    System.exit(0);
  }

  private void add(Object service) {
    services.put(ClassUtils.getUserClass(service).getSimpleName(), service);
  }

  private String run(String[] line) {
    Object service = services.get(line[0]);
    Method method =
        ClassUtils.getMethod(ClassUtils.getUserClass(service), line[1], (Class<?>[]) null);
    Parameter[] parameters = method.getParameters();
    Object[] arguments = new Object[parameters.length];
    for (int i = 0; i < arguments.length; i++) {
      TypeDescriptor type = new TypeDescriptor(new MethodParameter(method, i));
      String word = line[2].split(" ")[i];
      arguments[i] =
          DefaultConversionService.getSharedInstance()
              .convert(
                  word.equals("null") ? null : word, TypeDescriptor.valueOf(String.class), type);
    }
    try {
      return "returned " + method.invoke(service, arguments);
    } catch (InvocationTargetException | IllegalAccessException e) {
      return ("threw " + e.getCause()).replaceAll("\\s+", " ");
    }
  }
}
