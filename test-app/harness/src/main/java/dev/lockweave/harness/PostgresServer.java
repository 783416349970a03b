package dev.lockweave.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A private PostgreSQL. Its user is a superuser. */
public final class PostgresServer extends DatabaseServer {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path programs = programs();

  private PostgresServer() {
    super("postgresql", "ready to accept connections");
  }

  public static PostgresServer start() {
    var server = new PostgresServer();
    server.initialise();
    server.restart();
    return server;
  }

  @Override
  List<String> command() {
    return command(
        "postgres",
        "-Ddata",
        "--port=" + port(),
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=");
  }

  @Override
  void crash(Child server) {
    // QUIT saves nothing, like KILL, but it frees the shared memory.
    thaw();
    server.signal("QUIT");
    server.awaitExit();
  }

  private List<String> command(String program, String... arguments) {
    var command = new ArrayList<String>();
    if (ROOT) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    return command;
  }

  private void initialise() {
    Unchecked.get(() -> Files.writeString(folder.resolve("password"), PASSWORD));
    if (ROOT) {
      folder.getParent().toFile().setExecutable(true, false);
      Child.start("chown", "-R", "nobody", folder.toString()).awaitSuccess();
    }
    run(
            "initdb",
            "-Ddata",
            "--username=" + USER,
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync")
        .awaitSuccess();
    run("postgres", "--single", "-Ddata", "-F", "postgres")
        .send("CREATE DATABASE " + USER)
        .closeInput()
        .awaitSuccess();
  }

  private Child run(String program, String... arguments) {
    return Child.start(new ProcessBuilder(command(program, arguments)).directory(folder.toFile()));
  }

  /** Debian keeps the server's programs off PATH, in a folder for each version. */
  private static Path programs() {
    Path debian = Path.of("/usr/lib/postgresql");
    if (!Files.isDirectory(debian)) {
      return Tools.program("initdb").getParent();
    }
    try (var versions = Unchecked.get(() -> Files.list(debian))) {
      return versions
          .map(version -> version.resolve("bin/initdb"))
          .filter(Files::isExecutable)
          .max(Comparator.naturalOrder())
          .orElseGet(() -> Tools.program("initdb"))
          .getParent();
    }
  }
}
