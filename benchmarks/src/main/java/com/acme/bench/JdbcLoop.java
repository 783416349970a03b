package com.acme.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;

/**
 * Reads a row and writes it back through a pool, as fast as it can. For each line of its input, a
 * number of milliseconds, it runs that long and prints its calls a second.
 */
public final class JdbcLoop {
  private static final int ACCOUNTS = 100;

  private final HikariDataSource pool = new HikariDataSource();

  private JdbcLoop() {}

  public static void main(String[] args) throws IOException, SQLException {
    JdbcLoop loop = new JdbcLoop();
    loop.pool.setJdbcUrl(args[0]);
    loop.pool.setUsername(args[1]);
    loop.pool.setPassword(args[2]);
    loop.pool.setMaximumPoolSize(1);
    try (Connection connection = loop.pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("create table account (id bigint primary key, balance bigint)");
      for (int id = 0; id < ACCOUNTS; id++) {
        statement.execute("insert into account values (" + id + ", 1000)");
      }
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      long start = System.nanoTime();
      long end = start + TimeUnit.MILLISECONDS.toNanos(Long.parseLong(line));
      long calls = 0;
      while (System.nanoTime() - end < 0) {
        loop.deposit(calls++ % ACCOUNTS, 500);
      }
      System.out.println("rate " + calls * 1e9 / (System.nanoTime() - start));
    }
  }

  private void deposit(long id, long amount) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement read =
            connection.prepareStatement("select balance from account where id = ?");
        PreparedStatement write =
            connection.prepareStatement("update account set balance = ? where id = ?")) {
      read.setLong(1, id);
      try (ResultSet row = read.executeQuery()) {
        row.next();
        write.setLong(1, row.getLong(1) + amount);
      }
      write.setLong(2, id);
      write.executeUpdate();
    }
  }
}
