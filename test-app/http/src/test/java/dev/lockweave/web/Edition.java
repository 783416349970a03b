package dev.lockweave.web;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.lockweave.harness.Jdk;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The shop's classes and libraries for one edition of the servlet API. */
enum Edition {
  JAKARTA("http", Jdk.CURRENT),
  JAVAX("http-javax", Jdk.JAVA_8);

  private final String module;
  private final Jdk jdk;

  Edition(String module, Jdk jdk) {
    this.module = module;
    this.jdk = jdk;
  }

  Path classes() {
    return Project.file("test-app/" + module + "/target/classes");
  }

  Jvm jvm(String mainClass) {
    return jvm(mainClass, classes());
  }

  Jvm jvm(String mainClass, Path classes) {
    String libraries =
        assertDoesNotThrow(() -> Files.readString(classes().resolveSibling("classpath.txt")));
    return Jvm.main(mainClass)
        .on(jdk)
        .classPath(classes)
        .classPath(
            Stream.of(libraries.trim().split(File.pathSeparator))
                .map(Path::of)
                .toArray(Path[]::new));
  }
}
