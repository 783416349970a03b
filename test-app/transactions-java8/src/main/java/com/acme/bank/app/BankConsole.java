package com.acme.bank.app;

import java.util.Collections;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** The bank on plain Spring. For each account on its input it makes 50 deposits on 5 threads. */
public final class BankConsole {
  private BankConsole() {}

  public static void main(String[] args) throws Exception {
    Accounts accounts =
        new AnnotationConfigApplicationContext(BankConfiguration.class).getBean(Accounts.class);
    ExecutorService threads = Executors.newFixedThreadPool(5);
    System.out.println("ready");
    for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine(); ) {
      String account = input.nextLine();
      Callable<Object> deposit = Executors.callable(() -> accounts.deposit(account));
      for (Future<Object> deposited : threads.invokeAll(Collections.nCopies(50, deposit))) {
        deposited.get();
      }
      System.out.println("deposited");
    }
    threads.shutdown();
  }
}
