package dev.lockweave.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockweave.DistributedLock;
import dev.lockweave.PreventRepeat;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpAnnotationSearchTest {
  private static final String ENTRY = "com/acme/Orders.class";

  @TempDir Path folder;

  interface AnswersWithStatus {
    @DistributedLock(onBusy = "status: 409")
    void run();
  }

  interface KeyedByRequest {
    @PreventRepeat(key = {"args[0]", "http?.user"})
    void run(String id);
  }

  interface Repeated {
    @DistributedLock(name = "a")
    @DistributedLock(name = "b", when = "http != null")
    void run();
  }

  interface WithoutHttp {
    @DistributedLock(name = "http", key = "status.http", message = "status: no http today")
    void run(Object status);
  }

  @ParameterizedTest
  @ValueSource(classes = {AnswersWithStatus.class, KeyedByRequest.class, Repeated.class})
  void anAnnotationThatUsesHttpIsFound(Class<?> type) throws IOException {
    assertThat(isFoundIn(write("app.jar", jar(ENTRY, classFile(type))))).isTrue();
  }

  @Test
  void theWordsAloneAreNotEnough() throws IOException {
    assertThat(isFoundIn(write("app.jar", jar(ENTRY, classFile(WithoutHttp.class))))).isFalse();
  }

  @Test
  void aSpringBootJarsClassesAndModulesAreSearched() throws IOException {
    byte[] annotated = classFile(AnswersWithStatus.class);

    assertThat(isFoundIn(write("a.jar", jar("BOOT-INF/classes/" + ENTRY, annotated)))).isTrue();
    assertThat(isFoundIn(write("b.jar", jar("BOOT-INF/lib/orders.jar", jar(ENTRY, annotated)))))
        .isTrue();
  }

  @Test
  void aManifestsClassPathIsFollowed() throws IOException {
    write("my orders.jar", jar(ENTRY, classFile(AnswersWithStatus.class)));
    byte[] manifest = "Manifest-Version: 1.0\nClass-Path: my%20orders.jar\n".getBytes(UTF_8);

    assertThat(isFoundIn(write("app.jar", jar("META-INF/MANIFEST.MF", manifest)))).isTrue();
  }

  @Test
  void entriesThatAreMissingOrBrokenDoNotEndTheSearch() throws IOException {
    String classPath =
        String.join(
            File.pathSeparator,
            folder.resolve("missing.jar").toString(),
            write("broken.jar", new byte[9]).toString(),
            write("bad-class.jar", jar(ENTRY, "dev/lockweave/".getBytes(UTF_8))).toString(),
            write("app.jar", jar(ENTRY, classFile(AnswersWithStatus.class))).toString());

    assertThat(HttpAnnotationSearch.onClassPath(classPath)).isTrue();
  }

  private static boolean isFoundIn(Path entry) {
    return HttpAnnotationSearch.onClassPath(entry.toString());
  }

  private Path write(String name, byte[] content) throws IOException {
    return Files.write(folder.resolve(name), content);
  }

  private static byte[] jar(String entry, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      jar.putNextEntry(new ZipEntry(entry));
      jar.write(content);
    }
    return bytes.toByteArray();
  }

  private static byte[] classFile(Class<?> type) throws IOException {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return in.readAllBytes();
    }
  }
}
