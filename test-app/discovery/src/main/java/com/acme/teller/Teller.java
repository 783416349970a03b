package com.acme.teller;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The application of {@code scripts/demo}. It takes a JDBC URL, and answers each line of its input:
 * {@code open} empties the accounts, {@code total} adds them up, and a number makes that many
 * deposits of 10.
 */
public final class Teller {
  private static final int FIRST_ACCOUNT = 4711;
  private static final int ACCOUNTS = 3;

  private Teller() {}

  public static void main(String[] args) throws IOException, SQLException, InterruptedException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (Connection database = DriverManager.getConnection(args[0]);
        Statement statement = database.createStatement()) {
      Accounts accounts = new Accounts(database);
      for (String line; (line = input.readLine()) != null; ) {
        if (line.equals("open")) {
          statement.execute(
              "create table if not exists account (id bigint primary key, balance bigint)");
          for (int i = 0; i < ACCOUNTS; i++) {
            statement.execute("merge into account values (" + (FIRST_ACCOUNT + i) + ", 0)");
          }
          System.out.println("done");
        } else if (line.equals("total")) {
          ResultSet sum = statement.executeQuery("select sum(balance) from account");
          sum.next();
          System.out.println(sum.getLong(1));
        } else {
          for (int i = 0; i < Integer.parseInt(line); i++) {
            accounts.deposit(FIRST_ACCOUNT + ThreadLocalRandom.current().nextInt(ACCOUNTS), 10);
          }
          System.out.println("done");
        }
      }
    }
  }
}
