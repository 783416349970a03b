package com.acme.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.util.ClassUtils;

/** Uses JDBC in the ways that a careless observer would disturb, on a database of its own. */
public final class UnusualJdbc {
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Checked {}

  private final DataSource sharedConnection = new SharedConnectionSource();
  private final List<Executor> idleThreads = new ArrayList<>();
  private JdbcConnection connection;

  UnusualJdbc() {}

  public void open() throws SQLException {
    connection = (JdbcConnection) DriverManager.getConnection("jdbc:h2:mem:");
    run("create table document (id int auto_increment primary key, body blob, note clob, n int)");
    run("create table line (a int, b int, c int)");
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns all that it saw of things that can be read only once, or that a read changes. */
  public @Checked String useLobsAndStreams() throws SQLException, IOException {
    run("truncate table document restart identity");
    List<Object> seen = new ArrayList<>();
    String insert = "insert into document (body, note, n) values (?, ?, ?)";
    try (PreparedStatement write = connection.prepareStatement(insert, new String[] {"ID"})) {
      write.setObject(1, new ByteArrayInputStream("stream".getBytes(UTF_8)));
      write.setObject(2, new StringReader("reader"));
      write.setObject(3, null);
      write.addBatch();
      write.setBytes(1, "sixteen bytes ok".getBytes(UTF_8));
      write.setString(2, "text");
      write.setInt(3, 7);
      write.addBatch();
      seen.add(Arrays.toString(write.executeBatch()));
      ResultSet keys = write.getGeneratedKeys();
      while (keys.next()) {
        seen.add(keys.getInt(1));
      }
    }
    try (Statement read = connection.createStatement()) {
      seen.add(read.execute("select body, note, n from document order by id"));
      ResultSet rows = read.getResultSet();
      while (rows.next()) {
        seen.add((char) rows.getObject(1, InputStream.class).read());
        seen.add((char) rows.getObject(2, Reader.class).read());
        seen.addAll(Arrays.asList(rows.getInt(3), rows.wasNull()));
      }
      seen.addAll(Arrays.asList(read.getMoreResults(), read.getUpdateCount(), rows.isClosed()));
    }
    return seen.toString();
  }

  public int typeAnnotations() {
    return ClassUtils.getMethod(UnusualJdbc.class, "useLobsAndStreams")
        .getAnnotatedReturnType()
        .getAnnotations()
        .length;
  }

  /** A driver that asks its server for the auto-commit mode has to give up a streaming result. */
  public int readFromStreamingDriver() throws SQLException {
    List<Statement> statements = new ArrayList<>();
    Connection driver =
        new JdbcConnection(connection) {
          @Override
          public synchronized boolean getAutoCommit() throws SQLException {
            for (Statement statement : statements) {
              if (statement.getResultSet() != null) {
                statement.getResultSet().close();
              }
            }
            return super.getAutoCommit();
          }
        };
    try (Statement statement = driver.createStatement()) {
      statements.add(statement);
      ResultSet row = statement.executeQuery("select 42");
      row.next();
      return row.getInt(1);
    }
  }

  /** Returns how often the thread's own {@code hashCode} was called. */
  public int queryOnThreadWithHashCode() throws InterruptedException, ExecutionException {
    AtomicInteger calls = new AtomicInteger();
    FutureTask<Integer> task =
        new FutureTask<>(
            () -> {
              int before = calls.get();
              run("select 1");
              return calls.get() - before;
            });
    new Thread(task) {
      @Override
      public int hashCode() {
        calls.incrementAndGet();
        return 1;
      }

      @Override
      public boolean equals(Object other) {
        return this == other;
      }
    }.start();
    return task.get();
  }

  public void insertWithoutCommit() throws SQLException {
    try (Connection shared = sharedConnection.getConnection();
        Statement statement = shared.createStatement()) {
      shared.setAutoCommit(false);
      statement.execute("insert into line values (-1, 0, 0)");
    }
  }

  public int commitAndCount() throws SQLException {
    connection.setAutoCommit(true);
    try (Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("select count(*) from line where a = -1");
      row.next();
      return row.getInt(1);
    }
  }

  /** One statement, as a mapper's loop builds it. */
  public void insertRows(int rows) throws SQLException {
    run(
        IntStream.range(0, rows)
            .mapToObj(row -> "(" + row % 10 + ",2,3)")
            .collect(Collectors.joining(",", "insert into line (a, b, c) values ", "")));
  }

  /** Each thread runs long statements, leaves them to the garbage collector, and then idles. */
  public void abandonStatements(int threads) throws InterruptedException, ExecutionException {
    for (int i = 0; i < threads; i++) {
      FutureTask<?> task = new FutureTask<>(this::abandonStatementsOnThisThread);
      idleThreads.add(Executors.newSingleThreadExecutor());
      idleThreads.get(idleThreads.size() - 1).execute(task);
      task.get();
    }
  }

  private Void abandonStatementsOnThisThread() throws SQLException {
    String padding = new String(new char[19_000]).replace('\0', 'x');
    for (int i = 0; i < 32; i++) {
      connection.prepareStatement("select 1 /* " + padding + " */");
    }
    return null;
  }

  /** Gives every caller a new handle on one and the same connection. */
  private final class SharedConnectionSource extends AbstractDataSource {
    @Override
    public Connection getConnection() {
      return new JdbcConnection(connection) {
        @Override
        public synchronized void close() {}
      };
    }

    @Override
    public Connection getConnection(String user, String password) {
      return getConnection();
    }
  }
}
