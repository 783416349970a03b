package com.acme.bank.app;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The bank on Spring Boot. */
@RestController
@EnableAutoConfiguration
@Import(BankConfiguration.class)
public class BankWebApplication {
  private final Accounts accounts;

  public BankWebApplication(Accounts accounts) {
    this.accounts = accounts;
  }

  public static void main(String[] args) {
    String port =
        SpringApplication.run(BankWebApplication.class, args)
            .getEnvironment()
            .getProperty("local.server.port");
    System.out.printf(
        "Boot %s on Java %s is ready on port %s%n",
        SpringBootVersion.getVersion(), System.getProperty("java.specification.version"), port);
  }

  @PostMapping("/accounts/{account}/deposits")
  public void deposit(@PathVariable("account") String account) {
    accounts.deposit(account);
  }
}
