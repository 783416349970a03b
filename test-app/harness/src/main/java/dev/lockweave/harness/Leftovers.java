package dev.lockweave.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Removes, when this JVM exits, the processes and folders that a failed test left behind. */
public final class Leftovers {
  private static final Set<Process> PROCESSES = ConcurrentHashMap.newKeySet();
  private static final Path ROOT = Unchecked.get(() -> Files.createTempDirectory("lockweave"));

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Leftovers::remove, "leftovers"));
  }

  private Leftovers() {}

  /** A new, empty folder that lasts as long as this JVM. */
  public static Path folder() {
    return Unchecked.get(() -> Files.createTempDirectory(ROOT, ""));
  }

  static Process track(Process process) {
    PROCESSES.add(process);
    process.onExit().thenAccept(PROCESSES::remove);
    return process;
  }

  static void kill(Process process) {
    var descendants = process.descendants().toList();
    // Through the handle, because Process would also close the pipes, and lose their last lines.
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  private static void remove() {
    PROCESSES.forEach(Leftovers::kill);
    try (var paths = Unchecked.get(() -> Files.walk(ROOT))) {
      paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    }
  }
}
