package com.acme.bench;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Scanner;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** For each number on its input, deposits into that many accounts in one transaction. */
public final class SessionBatch {
  private SessionBatch() {}

  @Entity(name = "Account")
  public static class Account {
    @Id public long id;
    public long balance;
  }

  public static void main(String[] args) {
    SessionFactory factory = null;
    for (Scanner input = new Scanner(System.in); input.hasNextInt(); ) {
      int calls = input.nextInt();
      if (factory == null) {
        factory = new Configuration().addAnnotatedClass(Account.class).buildSessionFactory();
      }
      long start = System.nanoTime();
      factory.inTransaction(
          session ->
              session
                  .createSelectionQuery("from Account where id <= :last", Account.class)
                  .setParameter("last", calls)
                  .list()
                  .forEach(SessionBatch::deposit));
      System.out.println("nanos " + (System.nanoTime() - start));
    }
  }

  static void deposit(Account account) {
    account.balance++;
  }
}
