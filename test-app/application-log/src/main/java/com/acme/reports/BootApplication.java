package com.acme.reports;

import java.io.IOException;
import org.springframework.boot.SpringApplication;

/** Loses a lock once Spring Boot has started, and then waits for its input to end. */
public class BootApplication {
  public static void main(String[] args) throws IOException {
    SpringApplication.run(BootApplication.class, args);
    Reports.slow();
    System.in.read();
  }
}
