package dev.lockweave.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lockweave.host.DaemonThreads;
import dev.lockweave.store.NodeIdentity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Finds this JVM's host name and process id, and gives it a random node id. */
final class NodeIdentifier {
  private static final Path PROC = Paths.get("/proc");

  private NodeIdentifier() {}

  /** Works in the background, because except on Linux the host name can take a DNS time-out. */
  static CompletableFuture<NodeIdentity> identify() {
    CompletableFuture<NodeIdentity> identity = new CompletableFuture<>();
    Runnable lookUp = () -> DaemonThreads.retryUntilDone(() -> identity.complete(lookUp()));
    Thread thread = DaemonThreads.named("node").newThread(lookUp);
    DaemonThreads.runStartUpStep(thread::start);
    return identity;
  }

  private static NodeIdentity lookUp() {
    String id = UUID.randomUUID().toString().replace("-", "").substring(16);
    try {
      String host =
          new String(Files.readAllBytes(PROC.resolve("sys/kernel/hostname")), UTF_8).trim();
      return new NodeIdentity(id, host, Files.readSymbolicLink(PROC.resolve("self")).toString());
    } catch (NoSuchFileException | AccessDeniedException notLinux) {
      String name = ManagementFactory.getRuntimeMXBean().getName();
      int at = name.indexOf('@');
      return new NodeIdentity(id, name.substring(at + 1), name.substring(0, at));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
