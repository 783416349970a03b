package dev.lockweave.harness;

import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A private database on a free loopback port, with its default durability. */
public abstract class DatabaseServer implements AutoCloseable {
  /** The name of the database, and of the user who may do anything in it. */
  public static final String USER = "tester";

  public static final String PASSWORD = "open-sesame";

  final Path folder = Leftovers.folder();
  private final int port = Ports.free();
  private final String scheme;
  private final String ready;
  private Child process;

  DatabaseServer(String scheme, String ready) {
    this.scheme = scheme;
    this.ready = ready;
  }

  /** The command that runs the server in the foreground. */
  abstract List<String> command();

  abstract void crash(Child server);

  public int port() {
    return port;
  }

  public String url() {
    return url(port);
  }

  /** The URL by way of another port, such as a {@link FaultProxy}'s. */
  public String url(int port) {
    return "jdbc:%s://127.0.0.1:%d/%s".formatted(scheme, port, USER);
  }

  /** The jar of the JDBC driver. */
  public Path driver() {
    try {
      var source = DriverManager.getDriver(url()).getClass().getProtectionDomain().getCodeSource();
      return Path.of(URI.create(source.getLocation().toString()));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The value of {@code store} in a rules file, on one line. */
  public String store() {
    return "{url: '%s', username: %s, password: %s, driver: '%s'}"
        .formatted(url(), USER, PASSWORD, driver());
  }

  /** A new connection, which the caller closes. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), USER, PASSWORD);
  }

  /** Runs a statement, and returns the first column of any rows. */
  public List<String> sql(String sql) {
    try (var connection = connect();
        var statement = connection.createStatement()) {
      var column = new ArrayList<String>();
      if (statement.execute(sql)) {
        for (var rows = statement.getResultSet(); rows.next(); ) {
          column.add(rows.getString(1));
        }
      }
      return column;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** The processor time that the server's running processes have used. */
  public synchronized Duration cpu() {
    return descendants()
        .flatMap(child -> child.info().totalCpuDuration().stream())
        .reduce(process.cpu(), Duration::plus);
  }

  /** The server keeps its connections and answers nothing, until {@link #thaw()}. */
  public synchronized void freeze() {
    process.freeze();
    signalDescendants("STOP");
  }

  public synchronized void thaw() {
    signalDescendants("CONT");
    process.thaw();
  }

  /** Crashes the server. */
  public synchronized void kill() {
    if (process != null && process.isAlive()) {
      crash(process);
    }
  }

  /** Crashes the server if it is running, and starts it again with its data, on the same port. */
  public synchronized void restart() {
    kill();
    process = Child.start(new ProcessBuilder(command()).directory(folder.toFile()));
    try {
      process.awaitErrorLine(ready);
    } catch (AssertionError e) {
      kill();
      throw e;
    }
  }

  @Override
  public void close() {
    kill();
  }

  private Stream<ProcessHandle> descendants() {
    return ProcessHandle.of(process.pid()).stream().flatMap(ProcessHandle::descendants);
  }

  private void signalDescendants(String name) {
    var command = Stream.of("sh", "-c", "for pid; do kill -s \"$0\" \"$pid\"; done", name);
    Child.start(Stream.concat(command, descendants().map(p -> "" + p.pid())).toArray(String[]::new))
        .awaitExit();
  }
}
