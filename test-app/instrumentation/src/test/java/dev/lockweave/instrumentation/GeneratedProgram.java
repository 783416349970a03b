package dev.lockweave.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.generated.Call;
import com.acme.generated.Traffic;
import dev.lockweave.DistributedLock;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Project;
import dev.lockweave.harness.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** A small program that a seed determines, compiled and ready to fork. */
final class GeneratedProgram {
  private static final int METHODS = 12;

  final List<GeneratedMethod> methods = new ArrayList<>();
  private final List<String> implementations = new ArrayList<>();
  private final Path classes;

  GeneratedProgram(Random random, Path folder) throws IOException {
    this.classes = Files.createDirectories(folder.resolve("classes"));
    var classPath =
        Project.locationOf(Call.class)
            + File.pathSeparator
            + Project.locationOf(DistributedLock.class);
    // Without debug information, javac merges lambdas that have the same body.
    var arguments =
        new ArrayList<>(
            List.of(
                "--release",
                "8",
                "-nowarn",
                "-proc:none",
                random.nextBoolean() ? "-g" : "-g:none",
                "-cp",
                classPath,
                "-d",
                classes.toString()));
    for (int number = 0; number < METHODS; number++) {
      var method = new GeneratedMethod(number, random);
      methods.add(method);
      method.implementations().forEach(implementations::add);
      arguments.add(
          Files.writeString(folder.resolve("M" + number + ".java"), method.source()).toString());
    }
    Collections.shuffle(implementations, random);
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new));
    assertThat(status).as("%s", errors).isZero();
  }

  Jvm jvm(RedisServer redis) {
    return Jvm.main(Traffic.class)
        .classPath(classes)
        .property("redis", redis.port())
        .args(implementations.toArray());
  }

  @Override
  public String toString() {
    return methods.stream().map(GeneratedMethod::source).collect(Collectors.joining());
  }
}
