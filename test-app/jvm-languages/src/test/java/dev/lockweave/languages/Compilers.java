package dev.lockweave.languages;

import com.acme.weaving.HeldLocks;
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
import org.springframework.scheduling.aspectj.AnnotationAsyncExecutionAspect;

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

  static Path[] groovy(String folder) {
    Path classes = Leftovers.folder();
    run(
        Jvm.main("org.codehaus.groovy.tools.FileSystemCompiler")
            .args("-d", classes)
            .args(filesIn(sources("groovy", folder))));
    return classPath(classes, libraries(groovy.lang.Closure.class));
  }

  static Path[] scala(String folder) {
    Path classes = Leftovers.folder();
    List<Path> libraries = libraries(scala.Option.class);
    run(
        Jvm.main("scala.tools.nsc.Main")
            .args("-cp", join(libraries), "-d", classes)
            .args(filesIn(sources("scala", folder))));
    return classPath(classes, libraries);
  }

  /** Compiles Java with Spring's aspects, and either weaves it or leaves that to load time. */
  static Path[] aspectj(String folder, boolean weave) {
    Path classes = Leftovers.folder();
    Path aspects = Project.locationOf(AnnotationAsyncExecutionAspect.class);
    List<Path> libraries =
        libraries(
            AnnotationAsyncExecutionAspect.class,
            org.aspectj.weaver.loadtime.Agent.class,
            org.springframework.scheduling.annotation.Async.class,
            org.springframework.aop.Advisor.class,
            org.springframework.transaction.TransactionManager.class,
            org.springframework.beans.BeanUtils.class,
            org.springframework.core.Ordered.class,
            org.apache.commons.logging.Log.class);
    Jvm compiler =
        weave
            ? Jvm.main("org.aspectj.tools.ajc.Main")
                .args("-17", "-Xlint:ignore", "-aspectpath", aspects)
            : Jvm.main("com.sun.tools.javac.Main");
    run(
        compiler
            .args("-g", "-cp", join(libraries), "-d", classes)
            .args(filesIn(sources("aspectj", folder))));
    return classPath(classes, libraries);
  }

  private static Object[] filesIn(Path folder) {
    return folder.toFile().listFiles();
  }

  private static Path sources(String language, String folder) {
    return Project.file("test-app/jvm-languages/src/test/" + language + "/" + folder);
  }

  /** The jars of these classes, the agent's annotations, and the tests' own Java classes. */
  private static List<Path> libraries(Class<?>... members) {
    return Stream.concat(
            Stream.of(members), Stream.of(DistributedLock.class, HeldLocks.class, Compilers.class))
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
