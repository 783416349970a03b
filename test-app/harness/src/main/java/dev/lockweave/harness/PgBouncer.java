package dev.lockweave.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** A private PgBouncer in transaction mode, whose clients all share one server session. */
public final class PgBouncer implements AutoCloseable {
  private static final Path DEBIAN = Path.of("/usr/sbin/pgbouncer");

  private final int port = Ports.free();
  private final Child process;

  private PgBouncer(PostgresServer database) {
    String config =
        """
        [databases]
        %1$s = host=127.0.0.1 port=%3$d user=%1$s password=%2$s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %4$d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 1
        ignore_startup_parameters = extra_float_digits
        """
            .formatted(DatabaseServer.USER, DatabaseServer.PASSWORD, database.port(), port);
    Path file = database.folder.resolve("pgbouncer-" + port + ".ini");
    Unchecked.get(() -> Files.writeString(file, config));
    Path program = Files.isExecutable(DEBIAN) ? DEBIAN : Tools.program("pgbouncer");
    process =
        Child.start(new ProcessBuilder(PostgresServer.unprivileged(program, file.toString())));
    process.awaitErrorLine("process up");
  }

  public static PgBouncer before(PostgresServer database) {
    return new PgBouncer(database);
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    process.close();
  }
}
