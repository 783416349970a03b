package dev.lockweave.languages;

import dev.lockweave.DistributedLock;
import dev.lockweave.harness.Jvm;
import dev.lockweave.harness.Leftovers;
import dev.lockweave.harness.Project;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs each language's own compiler on a folder under {@code src/test}. The compilers take seconds,
 * so they run in the tests that are tagged {@code all} and not in every build.
 */
final class Compilers {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private Compilers() {}

  /** Compiles {@code src/test/kotlin/<folder>}, and returns the class path to run it with. */
  static Path[] kotlin(String folder, String... options) {
    Path classes = Leftovers.folder();
    List<Path> libraries = libraries(kotlin.Unit.class, kotlinx.coroutines.Job.class);
    run(
        Jvm.main("org.jetbrains.kotlin.cli.jvm.K2JVMCompiler")
            .args("-no-stdlib", "-no-reflect", "-nowarn", "-module-name", folder)
            .args("-cp", join(libraries), "-d", classes)
            .args((Object[]) options)
            .args(sources("kotlin", folder)));
    return classPath(classes, libraries);
  }

  private static Path sources(String language, String folder) {
    return Project.file("test-app/jvm-languages/src/test/" + language + "/" + folder);
  }

  /** The jars of these classes, the agent's annotations, and this module's own Java classes. */
  private static List<Path> libraries(Class<?>... members) {
    return Stream.concat(Stream.of(members), Stream.of(DistributedLock.class, Compilers.class))
        .map(Project::locationOf)
        .toList();
  }

  private static String join(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static Path[] classPath(Path classes, List<Path> libraries) {
    return Stream.concat(Stream.of(classes), libraries.stream()).toArray(Path[]::new);
  }

  private static void run(Jvm compiler) {
    try (var process = compiler.inheritClassPath().start()) {
      process.patience(PATIENCE).closeInput().awaitSuccess();
    }
  }
}
