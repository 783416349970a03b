package com.acme.bench.boot;

import com.acme.bench.StartUpApplication;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** {@link StartUpApplication} in a Spring Boot web application. */
@SpringBootApplication
public class BootStartUpApplication {
  public static void main(String[] args) throws ReflectiveOperationException {
    SpringApplication.run(
        BootStartUpApplication.class, "--server.address=127.0.0.1", "--server.port=0");
    StartUpApplication.main(args);
  }
}
