package dev.lockweave.hosts;

import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Packs some of this module's packages as a host expects them, so that it sees no others. */
final class Archive {
  static final Path CLASSES = Project.file("test-app/host-compatibility/target/classes");

  private final Path folder = Leftovers.folder();

  /** Adds packages under com.acme, below a folder of the archive. */
  Archive classes(String under, String... packages) throws IOException {
    for (String name : packages) {
      try (var files = Files.list(CLASSES.resolve("com/acme").resolve(name))) {
        for (Path file : files.toList()) {
          file(Path.of(under).resolve(CLASSES.relativize(file)).toString(), file);
        }
      }
    }
    return this;
  }

  Archive file(String name, Path content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.copy(content, folder.resolve(name));
    return this;
  }

  Archive moduleInfo(String source) throws IOException {
    Path file = Files.writeString(Leftovers.folder().resolve("module-info.java"), source);
    run("javac", "--release", "11", "-d", folder.toString(), file.toString());
    return this;
  }

  Path pack(String name, String... manifestLines) throws IOException {
    Path archive = Leftovers.folder().resolve(name);
    Path manifest = archive.resolveSibling("manifest");
    Files.writeString(manifest, String.join("\n", manifestLines) + "\n");
    run("jar", "cfm", archive.toString(), manifest.toString(), "-C", folder.toString(), ".");
    return archive;
  }

  private static void run(String tool, String... args) {
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, args) != 0) {
      throw new IllegalStateException(tool + " failed");
    }
  }
}
