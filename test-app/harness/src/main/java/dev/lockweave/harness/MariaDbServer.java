package dev.lockweave.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private MariaDB. Its user has every privilege. */
public final class MariaDbServer extends DatabaseServer {
  private static final Path DEBIAN = Path.of("/usr/sbin/mariadbd");

  private final List<String> options;

  private MariaDbServer(String... options) {
    super("mariadb", "ready for connections");
    this.options = List.of(options);
  }

  /** Starts a server with extra options, such as {@code --log-bin}. */
  public static MariaDbServer start(String... options) {
    var server = new MariaDbServer(options);
    server.initialise();
    server.restart();
    return server;
  }

  @Override
  List<String> command() {
    List<String> command =
        command(
            Files.isExecutable(DEBIAN) ? DEBIAN : Tools.program("mariadbd"),
            "--user=" + System.getProperty("user.name"),
            "--port=" + port(),
            "--bind-address=127.0.0.1",
            "--socket=" + folder.resolve("socket"),
            "--init-file=" + folder.resolve("init.sql"));
    command.addAll(options);
    return command;
  }

  @Override
  void crash(Child server) {
    server.kill();
  }

  private List<String> command(Path program, String... arguments) {
    var command = new ArrayList<>(List.of(program.toString(), "--no-defaults"));
    command.add("--datadir=" + folder.resolve("data"));
    // A starting server deletes the temporary tables that it finds, another server's too.
    command.add("--tmpdir=" + folder);
    command.add("--skip-name-resolve");
    command.add("--innodb-log-file-size=16M");
    command.addAll(List.of(arguments));
    return command;
  }

  private void initialise() {
    String init =
        """
        CREATE DATABASE IF NOT EXISTS %1$s;
        CREATE USER IF NOT EXISTS %1$s IDENTIFIED BY '%2$s';
        GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
        """;
    Unchecked.get(
        () -> Files.writeString(folder.resolve("init.sql"), init.formatted(USER, PASSWORD)));
    var install = command(Tools.program("mariadb-install-db"), "--skip-test-db");
    Child.start(new ProcessBuilder(install)).awaitSuccess();
  }
}
