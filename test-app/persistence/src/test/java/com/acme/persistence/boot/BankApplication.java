package com.acme.persistence.boot;

import com.acme.persistence.jpa.Account;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Spring Boot and JPA as they come, so that one session spans each request. */
@SpringBootApplication
@EntityScan(basePackageClasses = Account.class)
public class BankApplication {
  public static void main(String[] args) {
    var context = SpringApplication.run(BankApplication.class, args);
    System.out.println(
        "ready on port " + context.getEnvironment().getProperty("local.server.port"));
  }

  @Service
  static class Accounts {
    @PersistenceContext private EntityManager entities;

    public boolean exists(long id) {
      return entities.find(Account.class, id) != null;
    }

    @Transactional
    public void deposit(long id) {
      entities.find(Account.class, id).deposit();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void refund(long id, Account failed) {
      entities.find(Account.class, id).deposit();
    }

    @Transactional
    public void depositWithoutALock(long id) {
      entities.find(Account.class, id).deposit();
    }
  }

  @RestController
  static class AccountController {
    private final Accounts accounts;
    @PersistenceContext private EntityManager entities;

    AccountController(Accounts accounts) {
      this.accounts = accounts;
    }

    @GetMapping("/locked/{id}")
    void locked(@PathVariable("id") long id) {
      if (accounts.exists(id)) {
        accounts.deposit(id);
      }
    }

    /** After a failed statement, PostgreSQL answers nothing more in that transaction. */
    @GetMapping("/failing/{id}")
    @Transactional
    public void failing(@PathVariable("id") long id) {
      Account account = entities.find(Account.class, id);
      try {
        entities.createNativeQuery("select * from no_such_table").getResultList();
      } catch (RuntimeException failure) {
        accounts.refund(id, account);
        TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
      }
    }

    @GetMapping("/unlocked/{id}")
    void unlocked(@PathVariable("id") long id) {
      if (accounts.exists(id)) {
        accounts.depositWithoutALock(id);
      }
    }
  }
}
