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
        "--max_prepared_transactions=20",
        "--unix_socket_directories=");
  }

  @Override
  void crash(Child server) {
    // QUIT saves nothing, like KILL, but it frees the shared memory.
    thaw();
    server.signal("QUIT");
    server.awaitExit();
  }

  /** Adds a superuser with the usual password, whom drivers from before SCRAM can log in as. */
  public void addMd5User(String name) {
    sql(
        "SET password_encryption = md5; CREATE USER %s SUPERUSER PASSWORD '%s'"
            .formatted(name, PASSWORD));
    Path rules = folder.resolve("data/pg_hba.conf");
    String rule = "host all " + name + " 127.0.0.1/32 md5\n";
    Unchecked.get(() -> Files.writeString(rules, rule + Files.readString(rules)));
    sql("SELECT pg_reload_conf()");
  }

  private List<String> command(String program, String... arguments) {
    return unprivileged(programs.resolve(program), arguments);
  }

  static List<String> unprivileged(Path program, String... arguments) {
    var command = new ArrayList<String>();
    if (ROOT) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(program.toString());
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
