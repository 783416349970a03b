package dev.lockweave.discovery;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.h2.api.Trigger;
import org.h2.tools.Server;

/** An H2 server in the test's JVM, which can hold back the writes of the nodes that use it. */
final class CorpusDatabase implements AutoCloseable {
  private static final AtomicInteger HELD_WRITES = new AtomicInteger();
  private static volatile CountDownLatch gate = new CountDownLatch(0);

  private final String name = "mem:" + UUID.randomUUID();
  private final Connection connection;
  private final Server server;

  CorpusDatabase() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:" + name);
    server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
    reset();
  }

  /** A node of the corpus on this database. */
  Jvm node() {
    Path target = Project.file("test-app/discovery/target");
    String libraries = Corpus.read("target/class-path");
    return Jvm.main("com.acme.corpus.CorpusNode")
        .classPath(target.resolve("classes"))
        .classPath(
            Stream.of(libraries.split(File.pathSeparator)).map(Path::of).toArray(Path[]::new))
        .args("jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + name + ";LOCK_TIMEOUT=60000");
  }

  void reset() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("runscript from 'classpath:schema.sql'");
      String tables =
          "select table_name from information_schema.tables where table_schema = 'PUBLIC'";
      for (String table : query(tables)) {
        // The update of this table is its method's way to look for a row, so it is not held.
        String writes = table.equals("PAGE_VISITS") ? "insert" : "insert, update";
        statement.execute(
            "create trigger gate_%s before %s on %1$s call '%s'"
                .formatted(table, writes, Gate.class.getName()));
      }
    }
  }

  List<String> query(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      var column = new ArrayList<String>();
      while (rows.next()) {
        column.add(rows.getString(1));
      }
      return column;
    }
  }

  void holdWrites() {
    HELD_WRITES.set(0);
    gate = new CountDownLatch(1);
  }

  int heldWrites() {
    return HELD_WRITES.get();
  }

  void releaseWrites() {
    gate.countDown();
  }

  @Override
  public void close() throws SQLException {
    releaseWrites();
    server.stop();
    connection.close();
  }

  /** Runs before each writing statement, and so before that has locked any row. */
  public static final class Gate implements Trigger {
    @Override
    public void fire(Connection connection, Object[] oldRow, Object[] newRow) throws SQLException {
      HELD_WRITES.incrementAndGet();
      try {
        gate.await();
      } catch (InterruptedException e) {
        throw new SQLException(e);
      }
    }
  }
}
