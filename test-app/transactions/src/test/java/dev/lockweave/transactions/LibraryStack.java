package dev.lockweave.transactions;

import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The libraries that the bank is run on. */
enum LibraryStack {
  SPRING_3,
  SPRING_4,
  /** With Reactor 3.4 and Atomikos. */
  SPRING_5,
  /** With the current Reactor, R2DBC and Narayana. */
  CURRENT;

  Jvm run(Class<?> main) throws IOException {
    if (this == CURRENT) {
      return Jvm.main(main.getName()).inheritClassPath();
    }
    Path target = Project.file("test-app/transactions-java8/target");
    Jvm jvm =
        Jvm.main(main.getName())
            .classPath(target.resolve("classes"), target.resolve("test-classes"));
    if (this == SPRING_3) {
      jvm.classPath(
          jars(Project.file("test-app/library-versions/spring-3/target")).toArray(Path[]::new));
    }
    if (this == SPRING_4) {
      jvm.classPath(target.resolve("spring-4").resolve("*"));
    }
    return jvm.classPath(
        jars(target)
            .filter(jar -> this == SPRING_5 || !isSpring(jar.getFileName().toString()))
            .toArray(Path[]::new));
  }

  private static Stream<Path> jars(Path target) throws IOException {
    String classPath = Files.readString(target.resolve("classpath.txt"));
    return Stream.of(classPath.split(File.pathSeparator)).map(Path::of);
  }

  /** Spring 5's stand-in for Commons Logging serves Spring 4 as well. */
  private static boolean isSpring(String jar) {
    return jar.startsWith("spring-") && !jar.startsWith("spring-jcl");
  }
}
