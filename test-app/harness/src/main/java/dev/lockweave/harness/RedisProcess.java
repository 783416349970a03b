package dev.lockweave.harness;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.MountableFile;

/** One run of a Redis server: the program on PATH, else a container. */
record RedisProcess(Consumer<String> signal, Runnable kill) {
  /** Returns once the server has logged the text that says it is ready. */
  static RedisProcess start(Path config, String flags, String ready) {
    return Tools.onPath("redis-server")
        .or(() -> Tools.onPath("valkey-server"))
        .map(program -> start(program, config, flags, ready))
        .orElseGet(() -> inContainer(config, flags, ready));
  }

  static RedisProcess start(Path program, Path config, String flags, String ready) {
    var builder = new ProcessBuilder(program.toString(), config.toString());
    if (!flags.isEmpty()) {
      builder.command().add(flags);
    }
    Child child = Child.start(builder.directory(config.getParent().toFile()));
    try {
      child.awaitLine(ready);
    } catch (AssertionError e) {
      child.kill();
      throw e;
    }
    return new RedisProcess(child::signal, child::kill);
  }

  private static RedisProcess inContainer(Path config, String flags, String ready) {
    // On the host's network, so that replicas and cluster nodes reach each other on loopback.
    var container =
        new GenericContainer<>("redis:7.4")
            .withNetworkMode("host")
            .withCopyFileToContainer(MountableFile.forHostPath(config), "/data/redis.conf")
            .withCommand(("redis-server /data/redis.conf " + flags).trim())
            .waitingFor(Wait.forLogMessage(".*" + ready + ".*", 1));
    container.start();
    return new RedisProcess(
        name ->
            container
                .getDockerClient()
                .killContainerCmd(container.getContainerId())
                .withSignal(name)
                .exec(),
        container::stop);
  }
}
