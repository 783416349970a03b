package com.acme.bench.boot;

import com.acme.bench.Starter;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** {@link Starter} in a Spring Boot web application. */
@SpringBootApplication
public class BootStarter {
  public static void main(String[] args) throws ReflectiveOperationException {
    SpringApplication.run(BootStarter.class, "--server.address=127.0.0.1", "--server.port=0");
    Starter.main(args);
  }
}
