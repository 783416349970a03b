package dev.lockweave.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.NodeIdentity;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Finds out who this JVM is. */
final class NodeIdentifier {
  private static final Path PROC = Paths.get("/proc");

  private NodeIdentifier() {}

  /** In the background, because away from Linux the host's name can take a DNS time-out to find. */
  static CompletableFuture<NodeIdentity> identify() {
    return CompletableFuture.supplyAsync(
        NodeIdentifier::node,
        task -> DaemonThreads.inTurn(DaemonThreads.named("node").newThread(task)::start));
  }

  private static NodeIdentity node() {
    String id = UUID.randomUUID().toString().replace("-", "").substring(16);
    try {
      String host =
          new String(Files.readAllBytes(PROC.resolve("sys/kernel/hostname")), UTF_8).trim();
      return new NodeIdentity(id, host, Files.readSymbolicLink(PROC.resolve("self")).toString());
    } catch (IOException notLinux) {
      String name = ManagementFactory.getRuntimeMXBean().getName();
      int at = name.indexOf('@');
      return new NodeIdentity(id, name.substring(at + 1), name.substring(0, at));
    }
  }
}
