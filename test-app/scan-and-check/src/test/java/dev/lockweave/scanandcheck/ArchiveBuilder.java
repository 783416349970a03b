package dev.lockweave.scanandcheck;

import com.acme.billing.Billing;
import com.baomidou.lock.annotation.Lock4j;
import dev.lockweave.harness.Project;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.ToolProvider;
import org.quartz.Job;

/** Builds the archives in which applications are shipped. */
final class ArchiveBuilder {
  static final Path CLASSES = Project.file("test-app/scan-and-check/target/classes");

  private final Map<String, byte[]> entries = new LinkedHashMap<>();

  /**
   * The billing application, with Quartz and lock4j bundled and the servlet API left to the
   * container.
   */
  static ArchiveBuilder billingApplication(String root) throws IOException {
    return new ArchiveBuilder()
        .folder(root + "/classes/", CLASSES)
        .file(root + "/lib/lock4j.jar", Files.readAllBytes(Project.locationOf(Lock4j.class)))
        .file(root + "/lib/quartz.jar", Files.readAllBytes(Project.locationOf(Job.class)));
  }

  /** Compiles {@link Billing} again, as another build would have. */
  static Path billingCompiledWith(Path folder, String... options) {
    Path source =
        Project.file("test-app/scan-and-check/src/main/java/com/acme/billing/Billing.java");
    Stream<String> rest =
        Stream.of("-cp", CLASSES.toString(), "-d", folder.toString(), source.toString());
    String[] arguments = Stream.concat(Stream.of(options), rest).toArray(String[]::new);
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
      throw new IllegalStateException("Billing did not compile");
    }
    return folder;
  }

  ArchiveBuilder file(String name, byte[] content) {
    entries.put(name, content);
    return this;
  }

  ArchiveBuilder folder(String root, Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        file(root + folder.relativize(file), Files.readAllBytes(file));
      }
    }
    return this;
  }

  byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  Path save(Path file) throws IOException {
    return Files.write(file, bytes());
  }
}
