package dev.lockweave.cli.application;

import dev.lockweave.bytecode.RootPackages;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells an application's own modules from the libraries that are bundled beside them. */
final class OwnModuleDetector {
  private OwnModuleDetector() {}

  /**
   * The bundled archives that have classes in the application's root packages. Those are the
   * packages of its classes outside any bundled archive or, if there are none, of the archives that
   * are named after it.
   */
  static Set<String> ownArchives(List<Path> application, Collection<ClassFile> classes) {
    boolean allBundled = classes.stream().allMatch(file -> file.inLibrary);
    Set<String> words =
        application.stream()
            .flatMap(path -> words(path.toAbsolutePath().normalize().toString()).stream())
            .collect(Collectors.toSet());
    Set<String> namedAfterIt =
        classes.stream()
            .map(file -> file.origin)
            .distinct()
            .filter(origin -> words(origin).stream().limit(1).anyMatch(words::contains))
            .collect(Collectors.toSet());
    Set<String> roots =
        classes.stream()
            .filter(file -> allBundled ? namedAfterIt.contains(file.origin) : !file.inLibrary)
            // Applications put patched copies of a framework's classes among their own.
            .filter(file -> !RootPackages.isFramework(file.name))
            .map(file -> RootPackages.of(file.name))
            .filter(root -> !root.isEmpty())
            .map(root -> root + ".")
            .collect(Collectors.toSet());
    return classes.stream()
        .filter(file -> file.inLibrary && roots.stream().anyMatch(file.name::startsWith))
        .map(file -> file.origin)
        .collect(Collectors.toSet());
  }

  private static List<String> words(String path) {
    String fileName = path.replaceFirst("(?s).*[/\\\\]", "");
    return Arrays.asList(fileName.toLowerCase(Locale.ROOT).split("\\P{L}+"));
  }
}
